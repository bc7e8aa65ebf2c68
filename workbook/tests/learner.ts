// A learner's folder, for tests of the commands that read and change it.

import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeAtomic, writeFiles } from '../base/files.ts'
import { milestoneOf, milestones } from '../course/index.ts'
import { linkPackages } from '../course/starter/copy.ts'
import { pristineFolder } from '../course/starter/pristine.ts'
import { ROOT, runWb, scratchFolder, writeTask } from './cli.ts'

const FIRST_THREE = milestones
  .slice(0, 3)
  .map((each) => ({ ...each, starter: pristineFolder(ROOT, each) }))

/** The first three milestones and nothing else, which is quick to make. */
export function smallWorkbook() {
  const root = scratchFolder()
  for (const { folder, starter } of FIRST_THREE) {
    cpSync(join(ROOT, 'solutions', folder), join(root, 'solutions', folder), { recursive: true })
    writeFiles(join(root, 'milestones', folder), starter)
  }
  return learnerIn(root)
}

/** The same, with the tests and all that the grader needs to run them. */
export function gradableWorkbook() {
  const learner = smallWorkbook()
  const parts = ['package.json', 'tsconfig.json', 'wb', 'tests', 'workbook']
  const filter = (path: string) => !/workbook\/(authoring\/second|tests)$/.test(path)
  for (const part of parts)
    cpSync(join(ROOT, part), join(learner.root, part), { recursive: true, filter })
  linkPackages(learner.root)
  return learner
}

export function learnerIn(root: string) {
  /** `m1/core/agent.ts` is that file in the learner's m1. */
  const path = (short: string) =>
    join(
      root,
      'milestones',
      short.replace(/^(m\d+|electives)/, (id) => milestoneOf(id).folder),
    )
  const read = (short: string) => readFileSync(path(short), 'utf8')
  return {
    root,
    path,
    read,
    wb: (command: string | string[], io = {}) => runWb(root, command, io),
    write: (short: string, content: string | Buffer) => writeAtomic(path(short), content),
    edit(short: string, change: (text: string) => string) {
      const text = change(read(short))
      if (text === read(short)) throw new Error(`The edit to ${short} changes nothing`)
      writeFileSync(path(short), text)
    },
    /** Solves every task, and signs each region. */
    finish(id: string) {
      for (const task of milestoneOf(id).tasks) {
        writeTask(root, task.id, (code) => `  // my ${task.id}\n${code}`)
      }
    },
    /** Every byte under milestones/, but for the drafts that a kill leaves. */
    snapshot() {
      const folder = join(root, 'milestones')
      const files = readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && !entry.name.endsWith('.draft'))
        .map((entry) => join(entry.parentPath, entry.name))
      return Object.fromEntries(
        files.map((file) => [file.slice(folder.length + 1), readFileSync(file, 'latin1')]),
      )
    },
  }
}
