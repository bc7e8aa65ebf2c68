// For tests of the programs that an agent starts: whether one is there, and how long to give it.
import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Project } from './project.ts'

const PATIENCE_MS = 4000
const SHORT_MS = 100
const LONG_MS = 2000

/**
 * Waiting out a timeout delays the verdict, so `attempt` gets a short one. A busy machine can spoil
 * that, so unless it `wentWell`, it is run again with a long one.
 */
export async function withTimeout<T>(
  attempt: (timeoutMs: number) => Promise<T>,
  wentWell: (result: T) => boolean,
): Promise<T> {
  const first = await attempt(SHORT_MS)
  return wentWell(first) ? first : attempt(LONG_MS)
}

/** Whether a process has finished writing its number to `file`. */
export function hasStarted(app: Project, file: string): boolean {
  return app.exists(file) && app.read(file).endsWith('\n')
}

/** Whether the process whose number is in `file` has ended, or soon does. */
export async function hasEnded(app: Project, file: string, patienceMs?: number): Promise<boolean> {
  const pid = Number(app.read(file))
  return soon(() => !isRunning(pid), patienceMs)
}

/** Whether `isSo` holds now, or comes to. Only wrong code has to wait for the answer. */
export async function soon(isSo: () => boolean, patienceMs = PATIENCE_MS): Promise<boolean> {
  for (let waited = 0; !isSo() && waited < patienceMs; waited += 20) await sleep(20)
  return isSo()
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0)
    // In a container there may be nobody to clear away a dead orphan.
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
