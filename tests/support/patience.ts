// How far a time limit stretches.
import { availableParallelism, loadavg } from 'node:os'

/** On a machine with far more work than cores, right code is slow too. */
export function patience(most: number): number {
  const crowding = loadavg()[0] / availableParallelism() / 2
  return Math.min(most, Math.max(1, crowding))
}
