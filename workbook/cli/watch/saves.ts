// Notices that the learner has saved.

import { stampOf } from '../../base/files.ts'

const POLL_MS = 40

/**
 * Returns a function that stops it. It polls, because an agent is a few dozen files, and fs.watch
 * misses editors that save by renaming, and Windows folders under WSL.
 */
export function onSave(paths: () => string[], saved: () => void): () => void {
  let before = stamp(paths)
  const timer = setInterval(() => {
    const now = stamp(paths)
    if (now === before) return
    before = now
    saved()
  }, POLL_MS)
  return () => clearInterval(timer)
}

function stamp(paths: () => string[]): string {
  try {
    return stampOf(paths())
  } catch (error) {
    // A file that cannot be read is a change too, and grading will say what is wrong with it.
    return (error as Error).message
  }
}
