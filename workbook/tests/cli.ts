// Runs `wb` for a test: in this process, on a throwaway workbook, with its output captured.

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough, Writable } from 'node:stream'
import { onTestFinished } from 'vitest'
import type { Io } from '../cli/command.ts'
import { wb } from '../commands/dispatch.ts'
import { byFile, milestoneOf, tasks } from '../course/index.ts'
import { parseRegions, replaceRegions } from '../regions.ts'
import { copyWorkbook } from '../starter/copy.ts'
import { removeFolder, temporaryFolder } from '../temporary.ts'

export const ROOT = join(import.meta.dirname, '..', '..')

/** An empty folder, removed when the test ends. Its name has a space, as people's folders do. */
export function scratchFolder(): string {
  const folder = temporaryFolder('wb test-')
  onTestFinished(() => removeFolder(folder))
  return folder
}

/** A whole workbook with untouched starters, whatever has been done to the real milestones/. */
export function freshWorkbook(): string {
  const root = scratchFolder()
  copyWorkbook(ROOT, root)
  return root
}

export function capture(isTTY = false) {
  const stream = Object.assign(new Writable({ write }), { isTTY, text: '' })
  function write(chunk: Buffer, _encoding: string, done: () => void) {
    stream.text += chunk
    done()
  }
  return stream
}

/** `command` is split at spaces, unless it is a list already. */
export async function runWb(
  root: string,
  command: string | string[],
  { terminal = false, ...io }: Partial<Io> & { terminal?: boolean } = {},
) {
  const [stdout, stderr] = [capture(terminal), capture(terminal)]
  const code = await wb({
    argv: Array.isArray(command) ? command : command.split(' ').filter(Boolean),
    root,
    cwd: root,
    env: { PATH: process.env.PATH },
    stdin: new PassThrough().end(),
    stdout,
    stderr,
    ...io,
  })
  return { code, stdout: stdout.text, stderr: stderr.text }
}

export function taskFile(root: string, id: string, folder = 'milestones'): string {
  const task = tasks.find((each) => each.id === id)
  if (!task) throw new Error(`There is no task ${id}`)
  return join(root, folder, milestoneOf(id).folder, task.file)
}

/** Writes a task as a learner would. `change` is given each region's solution to alter. */
export function writeTask(root: string, id: string, change = (solution: string) => solution) {
  const { folder, tasks } = milestoneOf(id)
  for (const part of tasks.filter((task) => task.id === id).flatMap(byFile)) {
    const file = join(root, 'milestones', folder, part.file)
    const solved = parseRegions(
      readFileSync(join(ROOT, 'solutions', folder, part.file), 'utf8'),
      file,
    )
    const written = replaceRegions(readFileSync(file, 'utf8'), file, ({ task, key }) =>
      task === id ? change(solved.find((region) => region.key === key)?.body ?? '') : undefined,
    )
    writeFileSync(file, written)
  }
}
