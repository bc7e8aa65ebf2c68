// Reads the docs as sections, for a search to rank and `./wb docs` to print.

import { join, posix } from 'node:path'
import MarkdownIt from 'markdown-it'
import { listFiles, readText, stampOf } from '../../base/files.ts'
import { readRecord, writeRecord } from '../../base/records.ts'
import { listPages } from './blocks.ts'
import { anchorsIn, fencedLines, linksIn, withoutFences } from './markdown.ts'
import { withoutMarkers } from './markers.ts'
import { type Searchable, wordsOf } from './search.ts'
import { isTranslation, originalOf } from './translation.ts'

const VERSION = 1
const parser = new MarkdownIt({ html: true })
const CELL = /^t[hd]_close$/

export interface Section extends Searchable {
  /** Its file, from the root of the workbook. */
  path: string
  /** Such as `lessons/m1-loop:the-idea`, which needs no quoting in a shell. */
  address: string
  depth: number
  /** With each fold closed, so that a search neither finds nor prints a solution. */
  lines: string[]
  raw: string[]
}

export function readSections(root: string): Section[] {
  return listPages(root).flatMap((path) =>
    sectionsOf(path, withoutMarkers(readText(join(root, path)) ?? '')),
  )
}

/** The same, kept until a page or this code changes, since reading them is most of a search. */
export function indexedSections(root: string): Section[] {
  const file = join(root, '.workbook/cache/docs.json')
  const code = listFiles(import.meta.dirname).map((name) => join(import.meta.dirname, name))
  const stamp = stampOf([...code, ...listPages(root).map((path) => join(root, path))])
  const kept = readRecord(file, VERSION)
  if (kept.stamp === stamp) return kept.sections as Section[]
  const sections = readSections(root)
  try {
    writeRecord(file, VERSION, { stamp, sections })
  } catch {
    // An installed package may be read-only.
  }
  return sections
}

function sectionsOf(path: string, text: string): Section[] {
  const page = pageAt(path)
  const sections: Omit<Section, 'prose' | 'code' | 'links' | 'names'>[] = []
  const anchors = anchorsIn(text)
  const isFenced = fencedLines(text)
  let folds = 0
  for (const [at, line] of text.split('\n').entries()) {
    const isProse = !isFenced[at]
    const heading = isProse && folds === 0 && /^(#{1,4})\s+(.+)/.exec(line)
    // A heading inside a fold starts no section, but it does take an anchor.
    const anchor = (isProse && /^#+ /.test(line) && anchors.shift()) || ''
    if (heading) {
      const title = heading[2].replaceAll('`', '').trim()
      const plain = `${page}:${wordsOf(title).slice(0, 6).join('-')}`
      const isTaken = sections.some(({ address }) => address === plain)
      const address = isTaken ? `${plain}-${sections.length}` : plain
      const depth = heading[1].length
      sections.push({ path, page, address, anchor, title, depth, lines: [], raw: [] })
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
  const keywords = /^<!-- keywords (.*) -->$/m.exec(withoutFences(text))?.[1].split(',') ?? []
  return sections.map((section, at) => ({
    ...section,
    ...searchableText(path, section.lines),
    names: at === 0 ? [posix.basename(page), section.title, ...keywords] : [],
    original: isTranslation(path) ? pageAt(originalOf(path)) : undefined,
  }))
}

function searchableText(path: string, lines: string[]): Pick<Section, 'prose' | 'code' | 'links'> {
  const text = lines.join('\n')
  const tokens = parser.parse(text.replace(/^\(folded: (.*)\)$/gm, '\n$1\n'), {})
  const prose = tokens
    .map(({ type, children }) => (CELL.test(type) ? '·' : (children ?? []).map(visible).join('')))
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim()
  const code = tokens.filter(({ type }) => type === 'fence').map(({ content }) => content)
  const links = linksIn(text).map(({ path: to, anchor = '' }) => {
    const target = to ? posix.join(posix.dirname(path), to) : path
    return `${pageAt(target)}#${anchor}`
  })
  return { prose, code: code.join(''), links }
}

function visible({ type, content }: { type: string; content: string }): string {
  return type === 'softbreak' ? ' ' : type === 'html_inline' ? '' : content
}

function pageAt(path: string): string {
  return path.replace(/^docs\/|\.md$/g, '')
}
