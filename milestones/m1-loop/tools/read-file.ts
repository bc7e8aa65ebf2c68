// read_file: one page of a text file, with line numbers.
import { z } from 'zod'
import { defineTool } from '../core/tool.ts'
import { resolvePath, showPath } from '../lib/paths.ts'
import { clip, encodingNote, linesOf, readText } from '../lib/text.ts'
import { todo } from '../todo.ts'

const MAX_LINES = 2000
const MAX_PAGE_CHARS = 25_000
const MAX_LINE_CHARS = 2000

function description(): string {
  // #region m1.3 description
  // Tell the model when to use read_file, that it gets numbered lines back, and which tool to use
  // instead for a folder.
  return ''
  // #endregion
}

/** Lines `start` to `end` of a file, counted from 1, or as many of them as fit on one page. */
function page(lines: string[], start: number, end: number): string {
  // #region m1.3 page
  // Show each line after its number and a tab, clipped to MAX_LINE_CHARS. Stop at MAX_LINES or
  // MAX_PAGE_CHARS, and then say `start_line=N` for the next page. Say so if the file is empty, and
  // throw an error with the number of lines if `start` is past its end.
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
    .refine(({ start_line, end_line = Infinity }) => start_line <= end_line, {
      error: 'end_line must not come before start_line',
    }),
  async execute({ path, start_line, end_line = Infinity }, ctx) {
    const file = resolvePath(path, ctx)
    const text = readText(file, showPath(file, ctx))
    return encodingNote(file, text) + page(linesOf(text), start_line, end_line)
  },
})
