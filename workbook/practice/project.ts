// Ways to look at a project with whichever tools the request offers, and to read their results.

import { posix } from 'node:path'
import type { ToolResult } from '../fake/read.ts'
import { MATCHED_CHARS, type Turn } from './turn.ts'

const NOT_SOURCE =
  /(^|\/)(\.[^/]+|node_modules|dist|build)(\/|$)|lock|\.(png|jpe?g|gif|ico|pdf|zip|gz|woff2?)$/
const MISSING = /(not|n't) exist|no (such )?file|not found|ENOENT|did you mean/i

/** A tool's remark, such as `[12 more not shown]`, as against one of its findings. */
export function isRemark(line: string): boolean {
  return /^\s*(\[.*\]|\(.*\)|No matches\b.*)?$/.test(line)
}

/** A remark that a search left results out. From m7 the learner words it, and only `offset=` is sure. */
export function tellsOfMore(line: string): boolean {
  return isRemark(line) && /more|offset=\d/.test(line)
}

/** The first word that looks like a file's path. */
export function pathIn(whole: string): string | undefined {
  const text = whole.slice(0, MATCHED_CHARS)
  const quoted = /(["'`])([^"'`\n]+\.\w+)\1/.exec(text)?.[2]
  const words = text.split(/\s+/).map((word) => word.replace(/^["'`(]+|["'`).,;:?!]+$/g, ''))
  const bare = words.find((word) =>
    /^[^*]*(\.[a-z]\w*|\/[^*]*)$|^(README|LICENSE|Makefile)$/i.test(word),
  )
  return quoted && (!bare || quoted.includes(bare)) ? quoted : bare
}

/** A file's lines without read_file's numbers. */
export function linesIn(page: string): string[] {
  const lines = page.replace(/\n$/, '').split('\n')
  const numbered = lines.flatMap((line) => /^\s*\d+(?:\t|: ?|\| ?|→|$)(.*)$/s.exec(line)?.[1] ?? [])
  return numbered.length > 0 ? numbered : lines.filter((line) => !isRemark(line))
}

/** The paths in list_directory's tree. Those of folders end in a slash. */
export function pathsInTree(tree: string): string[] {
  const parents: string[] = []
  return tree.split('\n').flatMap((line) => {
    const depth = line.search(/\S/) / 2
    if (depth < 1 || isRemark(line)) return []
    parents.splice(depth - 1, parents.length, line.trim())
    return parents.join('')
  })
}

export interface Found {
  paths: string[]
  /** What the tool said that it left out. */
  remarks: string[]
}

/** The files that match: by `glob` if there is find_files, else by `test` on a listing of everything. */
export function findFiles(turn: Turn, glob: string, test: (path: string) => boolean): Found {
  const searching = turn.has('find_files')
  const text = searching
    ? turn.use('find_files', { pattern: glob })
    : turn.use('list_directory', { path: '.', recursive: true })
  const lines = text.split('\n')
  const paths = searching
    ? lines.filter((line) => !isRemark(line))
    : pathsInTree(text).filter((path) => !path.endsWith('/') && test(path))
  const remarks = lines.filter(tellsOfMore).map((line) => line.trim())
  return { paths: paths.sort(), remarks }
}

export function sourceFiles(turn: Turn): string[] {
  return findFiles(turn, '*', () => true).paths.filter((path) => !NOT_SOURCE.test(path))
}

/** Whether a read found no file at its path. From m7 it may have shown another file instead. */
export function wasMissing({ input, text, isError }: ToolResult): boolean {
  const [first] = text.split('\n')
  const remark = isError ? text : first.includes(`${input.path}`) ? first : ''
  return MISSING.test(remark.replaceAll(`${input.path}`, ''))
}

/** Reads a file, and looks for it by name if it is not where the prompt said. */
export function readSomewhere(turn: Turn, path: string): { path: string; text: string } {
  const result = turn.try('read_file', { path })
  if (!result.isError || !wasMissing(result)) {
    // From m7, a first line with no number may say that another file was read.
    const note = /^[^\d\s].*/.exec(result.text)?.[0] ?? ''
    const named = note.match(/[\w./-]+\.\w+/g)?.find((each) => each !== path)
    return { path: named ?? path, text: turn.textOf(result) }
  }
  const name = posix.basename(path)
  turn.say(`There is no ${path}, so I will look for it.`)
  const [other] = findFiles(turn, name, (each) => posix.basename(each) === name).paths
  return other
    ? { path: other, text: turn.use('read_file', { path: other }) }
    : { path, text: turn.textOf(result) }
}

/** What a file says of itself: its first line of words. */
export function gistOf(lines: string[]): string {
  const line = lines.find((each) => /\p{L}{3}/u.test(each)) ?? '(no words)'
  return line
    .replace(/^[\s/*#]+|,$/g, '')
    .slice(0, 100)
    .toWellFormed()
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
