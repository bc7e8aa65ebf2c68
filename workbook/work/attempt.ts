// Reads what a learner has written for a task, without running it.

import { join } from 'node:path'
import { UserError } from '../cli/errors.ts'
import { milestoneOf, tasks } from '../course/index.ts'
import type { Task } from '../course/types.ts'
import { readBytes } from '../files.ts'
import { parseRegions, type Region } from '../regions.ts'
import { textOf, unformatted } from './saved.ts'

/** The learner's copy of a task's file, relative to the root. */
export function pathOf(task: Task): string {
  return `milestones/${milestoneOf(task.id).folder}/${task.file}`
}

/** Throws a `UserError` if the file or one of the task's markers is gone. */
export function readAttempt(root: string, task: Task): Region[] {
  const path = pathOf(task)
  const bytes = readBytes(join(root, path))
  if (!bytes) throw new UserError(`${path} is missing.`, `To get it back: ./wb reset ${task.id}`)
  const regions = parseRegions(textOf(bytes), path)
  return Object.keys(task.blanks).map((name) => {
    const region = regions.find(({ key }) => key === `${task.id} ${name}`)
    if (region) return region
    throw new UserError(
      `${path} has lost the line "// #region ${task.id} ${name}".`,
      `Put it back above that task's code, with "// #endregion" below. Or start the task again: ./wb reset ${task.id}`,
    )
  })
}

/** A region that is empty, is as it was handed out, or still calls `todo`. */
export function isBlank({ task, name, body }: Region): boolean {
  const codeOf = (text: string) => unformatted(text.replace(/^\s*\/\/.*|\/\*[\s\S]*?\*\//gm, ''))
  const handedOut = tasks.find(({ id }) => id === task)?.blanks[name]?.code ?? ''
  const code = codeOf(body)
  return code === '' || code === codeOf(handedOut) || /todo(<.*>)?\('(m\d+\.|e)\d+'/.test(code)
}

/** With its markers damaged, a task is taken to be written: whatever uses it will say what is wrong. */
export function isWritten(root: string, task: Task): boolean {
  try {
    return !readAttempt(root, task).some(isBlank)
  } catch (error) {
    if (error instanceof UserError) return readBytes(join(root, pathOf(task))) !== undefined
    throw error
  }
}
