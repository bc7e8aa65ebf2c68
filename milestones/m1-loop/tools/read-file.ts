// read_file: one page of a text file, with line numbers.
import { z } from 'zod'
import { defineTool } from '../core/tool.ts'
import { resolvePath, showPath } from '../lib/paths.ts'
import { clip, encodingNote, linesOf, readText } from '../lib/text.ts'
import { todo } from '../todo.ts'

const MAX_LINES = 2000
const MAX_PAGE_CHARS = 25_000
const MAX_LINE_CHARS = 2000
const BACKWARDS = 'end_line must not come before start_line'

function description(): string {
  // #region m1.3 description
  // Tell the model when to use read_file, what it gets back, and which tool to use for a folder.
  // docs/writing-prompts.md has a rubric.
  return ''
  // #endregion
}

/** Lines `start` to `end` of a file, counted from 1, or as many of them as fit on one page. */
function page(lines: string[], start: number, end: number): string {
  // #region m1.3 page
  // Show each line as its number, a tab and its text, within the three limits above. If lines that
  // were asked for do not fit, end with `start_line=N` for the first one left out. An empty file
  // says so. A `start` past the end is an error that gives the number of lines.
  return todo<string>('m1.3')
  // #endregion
}

export const readFileTool = defineTool({
  name: 'read_file',
  description: description(),
  risk: 'read',
  schema: z
    .object({
      path: z.string().describe('The file: absolute, or relative to the working folder'),
      start_line: z.int().min(1).default(1).describe('The first line to show'),
      end_line: z.int().min(1).optional().describe('The last line to show'),
    })
    .refine(({ start_line, end_line = Infinity }) => start_line <= end_line, BACKWARDS),
  async execute({ path, start_line, end_line = Infinity }, ctx) {
    const file = resolvePath(path, ctx)
    const text = readText(file, showPath(file, ctx))
    return encodingNote(file, text) + page(linesOf(text), start_line, end_line)
  },
})
