// Output that is too long for the context is saved on disk, where the model can page through it.
import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tryOr } from '../lib/try-or.ts'

export const LAST_FAILURE = 'last-failure.txt'
const MAX_FILES = 20

/** Writes a command's output under a line with its time. Returns the file, if it could. */
export function saveOutput(folder: string, command: string, output: string, name?: string) {
  const time = new Date().toISOString()
  const file = join(folder, name ?? `${Date.now()}-${randomUUID().slice(0, 4)}.log`)
  // The command has run, and a full disk must not hide how it went.
  return tryOr(undefined, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    writeFileSync(file, `[${time}] $ ${command}\n${output.replaceAll('\0', '')}`, { mode: 0o600 })
    const logs = readdirSync(folder).filter((entry) => entry.endsWith('.log'))
    for (const old of logs.sort().slice(0, -MAX_FILES)) rmSync(join(folder, old), { force: true })
    return file
  })
}

/** For the system prompt. A known place is of use only to a model that knows it. */
export function savedOutputSection(folder: string): string {
  return `\n\n# Kept output\nThe last command that failed is in ${join(folder, LAST_FAILURE)}, with its time.`
}
