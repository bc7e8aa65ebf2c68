// Reads the docs as sections, and ranks them against a few words.

import { join } from 'node:path'
import { readText } from '../files.ts'
import { listPages } from './blocks.ts'
import { fencedLines } from './markdown.ts'

export interface Section {
  /** Such as `lessons/m1-loop`. */
  page: string
  /** Such as `lessons/m1-loop:the-idea`, which needs no quoting in a shell. */
  address: string
  title: string
  depth: number
  /** With each fold closed, so that a search neither finds nor prints a solution. */
  lines: string[]
  raw: string[]
}

const FILLER = /^(a|an|the|how|what|why|do|does|i|is|to|of|in|my|can)$/

export function readSections(root: string): Section[] {
  return listPages(root).flatMap((path) =>
    sectionsOf(path.replace(/^docs\/|\.md$/g, ''), readText(join(root, path)) ?? ''),
  )
}

function sectionsOf(page: string, text: string): Section[] {
  const sections: Section[] = []
  const isFenced = fencedLines(text)
  let folds = 0
  for (const [at, line] of text.split('\n').entries()) {
    const isProse = !isFenced[at]
    const heading = isProse && folds === 0 && /^(#{1,4})\s+(.+)/.exec(line)
    if (heading) {
      const title = heading[2].replaceAll('`', '').trim()
      const plain = `${page}:${slugOf(title)}`
      const isTaken = sections.some(({ address }) => address === plain)
      const address = isTaken ? `${plain}-${sections.length}` : plain
      sections.push({ page, address, title, depth: heading[1].length, lines: [], raw: [] })
      continue
    }
    const section = sections.at(-1)
    section?.raw.push(line)
    const tags = isProse ? line.replace(/`[^`]*`/g, '') : ''
    if (tags.includes('<details')) folds++
    const summary = /<summary>(.*?)(<\/summary>|$)/.exec(isProse ? line : '')
    if (folds === 1 && summary) section?.lines.push(`(folded: ${summary[1]})`)
    if (folds === 0 && !/^\s*<!--.*-->\s*$/.test(tags)) section?.lines.push(line)
    if (tags.includes('</details>') && folds > 0) folds--
  }
  return sections
}

function slugOf(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}_]+(\.\d+)?/gu) ?? []).slice(0, 6).join('-')
}

/** Sections with more of the words come first; then those with rare words, often, or in the title. */
export function search(sections: Section[], query: string): Section[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}_]+(\.\d+)?/gu) ?? []
  const telling = words.filter((word) => !FILLER.test(word))
  const stems = (telling.length > 0 ? telling : words).map(stemOf)
  // The words side by side count as one word more.
  const terms = stems.map((stem) => stem.replaceAll('.', '\\.'))
  if (terms.length > 1) terms.push(terms.join('\\w*[\\W_]+'))
  const patterns = terms.map((term) => new RegExp(`(?<![a-z])${term}`))
  const rows = sections.map((section) => {
    const [title, page] = [section.title, section.page].map((text) => text.toLowerCase())
    const body = section.lines.join('\n').toLowerCase()
    const weights = patterns.map((pattern) => {
      const times = body.split(pattern).length - 1
      const share = (pattern.exec(title)?.[0].length ?? 0) / title.length
      const inTitle = share > 0 ? 2 + share : 0
      const inPage = pattern.test(page) ? 0.5 : 0
      return times / (times + 1 + body.length / 1000) + inTitle + inPage
    })
    const found = weights.slice(0, stems.length).filter(Boolean).length
    return { section, weights, found, isEmpty: !body.trim() }
  })
  const rarity = patterns.map((_, i) =>
    Math.log(1 + rows.length / (1 + rows.filter(({ weights }) => weights[i]).length)),
  )
  const score = (weights: number[]) => weights.reduce((sum, each, i) => sum + each * rarity[i], 0)
  return rows
    .filter(({ found, isEmpty }) => found > 0 && !isEmpty)
    .sort((a, b) => b.found - a.found || score(b.weights) - score(a.weights))
    .map(({ section }) => section)
}

/** So that "caching" finds "cache", and "retries" finds "retry". */
function stemOf(word: string): string {
  return word.replace(/(?<=\w{4})(ing|ies|ed|es|s|e|y)$/, '')
}
