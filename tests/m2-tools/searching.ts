// What the tests of both search tools need. From m7 a result has a heading, which these skip.
import { utimesSync } from 'node:fs'
import type { ToolResult } from '../../workbook/fake/read.ts'
import type { Folder } from '../support/folder.ts'

function linesOf({ text, isError }: ToolResult, shape: RegExp): string[] {
  if (isError) throw new Error(`Wanted the search to succeed, but it said: ${text}`)
  return text.split('\n').filter((line) => !line.startsWith('[') && shape.test(line))
}

/** The `path:line:text` and `path-line-text` lines of a result, in order. */
export function hitsIn(result: ToolResult): string[] {
  return linesOf(result, /^\S+[:-]\d+[:-]/)
}

/** The lines of a result that are one path each, in order. */
export function pathsIn(result: ToolResult): string[] {
  return linesOf(result, /^\S+$/)
}

/** Dates these files a day apart, so that the last is the newest. */
export function age(app: Folder, ...oldestFirst: string[]): void {
  for (const [day, path] of oldestFirst.entries()) {
    const time = new Date(2020, 0, day + 1)
    utimesSync(app.path(path), time, time)
  }
}

/** From m7 the learner words this line, so only the number in it can be asked for. */
export function lastLineOf({ text }: { text: string }): string {
  return text.trimEnd().split('\n').at(-1) ?? ''
}
