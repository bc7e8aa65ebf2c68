// Tells what a formatter did from what a person did, by the syntax tree, which formatting keeps.

import { parseSync } from 'oxc-parser'
import { isCode } from './merge-file.ts'
import { type Edit, editsOf } from './merge-lines.ts'

/** Whether two texts have the same code and the same comments. */
export function isSameCode(path: string, one: string, other: string): boolean {
  if (one === other) return true
  const meaning = meaningOf(path, one)
  return meaning !== undefined && meaning === meaningOf(path, other)
}

/** `changed`, with the lines of `base` wherever the two differ only in formatting. */
export function withLayoutOf(path: string, base: string, changed: string): string {
  const meaning = base === changed ? undefined : meaningOf(path, changed)
  if (meaning === undefined) return changed
  const lines = base.split('\n')
  const apply = (edits: Edit[]): string =>
    edits
      .reduceRight(
        (all, edit) => all.toSpliced(edit.start, edit.end - edit.start, ...edit.lines),
        lines,
      )
      .join('\n')

  let kept = editsOf(lines, changed.split('\n'))
  function drop(edits: Edit[]): boolean {
    const rest = kept.filter((edit) => !edits.includes(edit))
    const isHarmless = meaningOf(path, apply(rest)) === meaning
    if (isHarmless) kept = rest
    return isHarmless
  }
  function dropLayout(edits: Edit[]): void {
    if (drop(edits) || edits.length < 2) return
    dropLayout(edits.slice(0, edits.length >> 1))
    dropLayout(edits.slice(edits.length >> 1))
  }
  dropLayout(kept)
  // A bracket that opens in one edit and closes in another can go only with both.
  for (let size = 2; size <= 4; size++) {
    for (let at = 0; at + size <= kept.length; ) if (!drop(kept.slice(at, at + size))) at++
  }
  return apply(kept)
}

/** Undefined for a text that is not code, or does not parse. */
function meaningOf(path: string, text: string): string | undefined {
  if (!isCode(path)) return undefined
  const { program, comments, errors } = parseSync(path, text, { preserveParens: false })
  if (errors.length > 0) return undefined
  const tree = JSON.stringify(program, (key, value) => {
    if (['start', 'end', 'raw'].includes(key)) return undefined
    if (typeof value === 'bigint') return `${value}n`
    if (Array.isArray(value)) return value.filter((node) => node?.type !== 'EmptyStatement')
    // Formatters add and remove the quotes round a property's name.
    return value?.key && !value.computed
      ? { ...value, key: value.key.name ?? value.key.value }
      : value
  })
  return [tree, ...comments.map(({ value }) => value.replace(/\s+/g, ' '))].join('\n')
}
