// Fitting text to a terminal, where a character may take two columns and a colour takes none.
import { styleText } from 'node:util'
import width from 'fast-string-width'
import { wrapAnsi } from 'fast-wrap-ansi'

export { width }

export type Style = Parameters<typeof styleText>[0]
export type Paint = (style: Style, text: string) => string

export const coloured: Paint = (style, text) => styleText(style, text, { validateStream: false })
export const plain: Paint = (_, text) => text

/** A tab's width depends on where it falls, so it would spoil every count. */
export const withoutTabs = (text: string): string => text.replaceAll('\t', '    ')

/** Rows of at most `columns`, broken between words where that can be done. */
export function wrap(text: string, columns: number, { trim = true } = {}): string[] {
  return wrapAnsi(withoutTabs(text), Math.max(2, columns), { hard: true, trim }).split('\n')
}

/** The start of `text`, on one row. */
export function truncate(text: string, columns: number): string {
  const start = text.slice(0, columns * 4).toWellFormed()
  const options = { hard: true, trim: false, wordWrap: false }
  const rows = wrapAnsi(withoutTabs(start), Math.max(2, columns - 1), options).split('\n')
  return rows.length > 1 || start.length < text.length ? `${rows[0]}…` : rows[0]
}

/** `rows` with `first` before the first of them, and as many spaces before the others. */
export function hang(first: string, rows: string[]): string[] {
  const indent = ' '.repeat(width(first))
  return rows.map((row, at) => (at === 0 ? first + row : row && indent + row))
}
