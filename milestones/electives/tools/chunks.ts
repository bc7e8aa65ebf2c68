// Chooses what to fold so that a range of a file fits in one view. The choice depends on the text
// alone, so the same file always gives the same pieces.
import { isPartOf, type Range, type Structure } from './structure.ts'

export const VIEW_CHARS = 12_000
/** The most that a placeholder's line takes. */
export const PLACEHOLDER_CHARS = 130
/** A run aims at this share of its range. There are then 80 at most, which one view can list. */
const RUN_SHARE = 1 / 40

/** The characters that these lines take when they are shown. */
type SizeOf = (range: Range) => number

/** The blocks to fold, in the order of the file, or undefined if no choice makes `range` fit. */
function chooseFolds(range: Range, blocks: Range[], sizeOf: SizeOf): Range[] | undefined {
  // #region m7.4 chunks
  // Only the outermost blocks count. Those within them are chosen when they are opened.
  const outermost: Range[] = []
  for (const block of blocks) {
    if (isPartOf(block, range) && block.start > (outermost.at(-1)?.end ?? 0)) outermost.push(block)
  }
  // Largest first hides the fewest blocks, and leaves the short ones to be read in place.
  const folds: Range[] = []
  let size = sizeOf(range)
  for (const block of outermost.sort((a, b) => sizeOf(b) - sizeOf(a))) {
    if (size <= VIEW_CHARS) break
    folds.push(block)
    size -= sizeOf(block) - PLACEHOLDER_CHARS
  }
  return size <= VIEW_CHARS ? folds.sort((a, b) => a.start - b.start) : undefined
  // #endregion
}

/** For hundreds of small things in a row: runs of them, cut between one and the next. */
function groups(range: Range, { blocks, spans }: Structure, sizeOf: SizeOf): Range[] {
  const total = sizeOf(range)
  // A chain such as a + b + c nests as deep as it is long. If its larger spans had to stay whole,
  // it would come apart one link to a view.
  const small = spans.filter((span) => isPartOf(span, range) && sizeOf(span) <= total / 2)
  const bracketed = blocks.map(({ start, end }) => ({ start: start - 1, end: end + 1 }))
  const joined = new Set<number>()
  for (const span of [...small, ...bracketed.filter((block) => isPartOf(block, range))]) {
    for (let line = span.start; line < span.end; line++) joined.add(line)
  }
  const target = Math.max(Math.min(VIEW_CHARS, total) / 2, total * RUN_SHARE)
  const found: Range[] = []
  for (let start = range.start, end = start; end <= range.end; end++) {
    if (end < range.end && joined.has(end)) continue
    // A thing that is too large for the run before it starts its own, and so gives that its name.
    const run = found.at(-1)
    if (run && sizeOf({ start: run.start, end }) <= target) run.end = end
    else found.push({ start, end })
    start = end + 1
  }
  if (found.length > 1) return found
  // The syntax offers no place to cut, as in one long chain of else-if.
  const firstHalf = { ...range, end: Math.floor((range.start + range.end) / 2) }
  return [firstHalf, { ...range, start: firstHalf.end + 1 }]
}

/** The parts of `range` that its view shows as placeholders. */
export function piecesOf(range: Range, structure: Structure, sizeOf: SizeOf): Range[] {
  if (range.start >= range.end) return []
  return chooseFolds(range, structure.blocks, sizeOf) ?? groups(range, structure, sizeOf)
}
