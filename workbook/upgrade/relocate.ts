// Finds a new place for an edit to given code that has since been reworded, or moved to another file.

import { type Edit, editsOf } from '../work/merge-lines.ts'

/** The share of their words that two lines must have in common to count as the same line. */
const ALIKE = 0.6
const TOKEN = /\s*(?:[\w$]+|\.\.\.|\S)/g

export interface Placement {
  path: string
  edit: Edit
}

/** `candidates` holds the lines of each file to look in. Undefined unless one place is clearly the best. */
export function relocate(
  edit: Edit,
  base: string[],
  candidates: Map<string, string[]>,
): Placement | undefined {
  const { start, end, lines } = edit
  if (start < end) {
    const old = base.slice(start, end)
    const found = likeliest(old, candidates)
    const merged = found && mergeTokens(old.join('\n'), lines.join('\n'), found.lines.join('\n'))
    if (!found || merged === undefined) return undefined
    return {
      path: found.path,
      edit: { start: found.at, end: found.at + old.length, lines: merged.split('\n') },
    }
  }
  // New lines go after the line that they followed, or else before the one that followed them.
  for (const [neighbour, offset] of [
    [base[start - 1], 1],
    [base[start], 0],
  ] as const) {
    const found = likeliest([neighbour ?? ''], candidates)
    if (found)
      return { path: found.path, edit: { start: found.at + offset, end: found.at + offset, lines } }
  }
}

function likeliest(wanted: string[], candidates: Map<string, string[]>) {
  const words = wordsOf(wanted)
  const windows = [...candidates].flatMap(([path, all]) =>
    all.map((_, at) => {
      const lines = all.slice(at, at + wanted.length)
      const theirs = wordsOf(lines)
      const shared = [...words].filter((word) => theirs.has(word)).length
      return { path, at, lines, score: (2 * shared) / (words.size + theirs.size) || 0 }
    }),
  )
  const [best, second] = windows.sort((a, b) => b.score - a.score)
  return best?.score >= ALIKE && best.score > (second?.score ?? 0) ? best : undefined
}

function wordsOf(lines: string[]): Set<string> {
  return new Set(lines.join('\n').match(/[\w$]+/g))
}

/** A three-way merge within lines, so that a name added to a list stays in it. Undefined if both changed one token. */
function mergeTokens(base: string, mine: string, theirs: string): string | undefined {
  const [old, ...sides] = [base, mine, theirs].map((text): string[] => text.match(TOKEN) ?? [])
  const isReal = ({ start, end, lines }: Edit) =>
    lines.join('').trim() !== old.slice(start, end).join('').trim()
  const [own, given] = sides.map((tokens) =>
    editsOf(old, tokens, (token) => token.trim()).filter(isReal),
  )
  if (own.some((a) => given.some((b) => a.start < b.end && b.start < a.end))) return undefined
  const edits = [...given, ...own].sort((a, b) => a.start - b.start || a.end - b.end)
  const merged = edits.reduceRight(
    (all, { start, end, lines }) => all.toSpliced(start, end - start, ...lines),
    old,
  )
  return `${/^ */.exec(theirs)?.[0]}${merged.join('').trimStart()}`
}
