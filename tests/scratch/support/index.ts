// Everything that a stage's checks import.

import type Anthropic from '@anthropic-ai/sdk'
import { type ToolResult, toolNames, toolsOf } from '../../../workbook/fake/read.ts'
import { call } from '../../../workbook/fake/replies.ts'
import type { ApiRequest, Reply } from '../../../workbook/fake/types.ts'
import { quoted, under, want } from './failure.ts'
import type { Trial } from './trial.ts'

export * from '../../../workbook/fake/read.ts'
export * from '../../../workbook/fake/replies.ts'
export type { ApiRequest, Exchange, Reply } from '../../../workbook/fake/types.ts'
export { secret } from '../../support/folder.ts'
export { quoted, under, want } from './failure.ts'
export type { Run } from './run.ts'
export type { Trial } from './trial.ts'

export interface Check {
  (trial: Trial): Promise<void>
  /** A longer check of the same cases, which the stage's last task runs. */
  sweep?: Check
}
/** By task, then by name. */
export type Checks = Record<string, Record<string, Check>>

/** A check of one rule that no scenario can show, such as how the program starts. */
export const stating =
  (rule: string, check: Check): Check =>
  (trial) =>
    under(rule, () => check(trial))

export const read = (path: string): Reply => call('read_file', { path })

export function occurrences(text: string, part: string): number {
  return text.split(part).length - 1
}

/** The request must offer this tool, with a description and these parameters. */
export function wantTool(request: ApiRequest, name: string, parameters: string[]): Anthropic.Tool {
  const tool = toolsOf(request).find((each) => each.name === name)
  want(
    tool,
    `The request offers no tool named ${name}. Its "tools" are ${quoted(toolNames(request))}.`,
  )
  want(
    tool.description?.trim(),
    `${name} has no description. The model needs one to know when to use it.`,
  )
  const given = Object.keys(tool.input_schema.properties ?? {})
  const missing = parameters.find((each) => !given.includes(each))
  want(
    !missing,
    `The input_schema of ${name} has the properties ${quoted(given)}. It should have ${missing}.`,
  )
  return tool
}

/** The call must have worked, and its result must hold each of `parts`. */
export function wantOk(result: ToolResult, ...parts: string[]): void {
  want(
    !result.isError,
    `${describe(result)} came back as an error, ${quoted(result.text, 300)}. It should have worked.`,
  )
  wantText(result, ...parts)
}

/** `why` finishes the sentence "It should be an error, because". */
export function wantError(result: ToolResult, why: string, ...parts: string[]): void {
  want(
    result.isError,
    `${describe(result)} returned ${quoted(result.text)}, without is_error. It should be an error, because ${why}.`,
  )
  wantText(result, ...parts)
}

const NEAR_MISSES: [loose: (text: string) => string, change: string][] = [
  [(text) => text.toLowerCase(), 'its case'],
  [(text) => text.replace(/\s/g, ''), 'its white space'],
  [(text) => text.replace(/[^ -~]/g, ''), 'its characters outside printable ASCII'],
]

function wantText(result: ToolResult, ...parts: string[]): void {
  for (const part of parts) {
    if (result.text.includes(part)) continue
    const [, change] = NEAR_MISSES.find(([loose]) => loose(result.text).includes(loose(part))) ?? []
    want(
      false,
      `${describe(result)} returned ${quoted(result.text, 300)}. That should hold ${quoted(part)}.${change ? ` It is there, but with ${change} changed.` : ''}`,
    )
  }
}

/** `why` says what the text is, as in "which .gitignore excludes". */
export function wantNoText(result: ToolResult, part: string, why: string): void {
  want(
    !result.text.includes(part),
    `${describe(result)} returned ${quoted(part)}, ${why}. It should be left out of ${quoted(result.text, 300)}.`,
  )
}

function describe({ name, input }: ToolResult): string {
  return `The call ${name} ${quoted(input, 240)}`
}
