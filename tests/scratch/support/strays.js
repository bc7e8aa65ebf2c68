// Finds what a program has left running. An orphan has no parent to be found by, and may have a
// process group of its own, but it still works in the folder in which it was started.

import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'

/**
 * @param {string} folder a real path
 * @returns {{ pid: number, name: string }[]} the live processes that work in it, or below it
 */
export function processesIn(folder) {
  const isInside = (/** @type {string} */ cwd) => `${cwd}/`.startsWith(`${folder}/`)
  if (process.platform === 'linux') return fromProc(isInside)
  return fromLsof().filter(({ cwd }) => isInside(cwd))
}

/** @param {string} folder */
export function killAllIn(folder) {
  // Again, in case one started another just before it died.
  for (let round = 0; round < 20; round++) {
    const strays = processesIn(folder)
    if (strays.length === 0) return
    for (const { pid } of strays) kill(pid)
  }
}

/** @param {number} pid negative for a process group */
export function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended.
  }
}

/** @param {(cwd: string) => boolean} isInside */
function fromProc(isInside) {
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      try {
        if (!isInside(readlinkSync(`/proc/${pid}/cwd`))) return []
        return { pid: Number(pid), name: readFileSync(`/proc/${pid}/comm`, 'utf8').trim() }
      } catch {
        // It has ended, or it is another user's.
        return []
      }
    })
}

export function fromLsof() {
  const { stdout } = spawnSync('lsof', ['-d', 'cwd', '-F', 'pcn'], { encoding: 'utf8' })
  const rows = [...(stdout ?? '').matchAll(/^p(\d+)\nc(.*)\n(?:f.*\n)?n(.*)$/gm)]
  return rows.map(([, pid, name, cwd]) => ({ pid: Number(pid), name, cwd }))
}
