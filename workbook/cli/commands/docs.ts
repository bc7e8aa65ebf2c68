// `./wb docs`: finds the section that answers a few words, and prints it.

import { UserError } from '../../base/errors.ts'
import type { Cli } from '../../base/io.ts'
import { closest, plural, readingWidth, safe, twoColumns, wrapped } from '../../base/text.ts'
import { fencedLines } from '../../course/docs/markdown.ts'
import { FOR_AUTHORS, search } from '../../course/docs/search.ts'
import { indexedSections, type Section } from '../../course/docs/sections.ts'
import { isElective, lessonOf, pageOf, unitOf } from '../../course/index.ts'
import { findTarget } from '../../grader/tracks/index.ts'
import type { Command } from '../command.ts'

const WINDOW_LINES = 50
const MAX_OTHERS = 4
const MAX_WORDS = 30

export const command: Command = {
  maxArgs: MAX_WORDS,
  flags: { raw: { help: 'Print the whole section or page, with its folds open' } },
  async run(cli) {
    const sections = indexedSections(cli.root)
    const query = cli.args.join(' ').trim()
    if (!query) return listPages(cli, sections)

    const name = query.toLowerCase().replace(/^(\.\/)?docs\/|\.md$/g, '')
    const named = sections.find(({ address }) => address.toLowerCase() === name)
    if (named) return showSection(cli, named)
    const page = sections.filter((section) => section.page.toLowerCase() === name)
    if (page.length > 0) return showPage(cli, page)

    if (/^[ems]?\d+(\.\d+|-[a-z]+)?$/.test(name)) {
      const { id, task } = await findTarget(cli, query)
      const wanted = task ? lessonOf(id) : pageOf(unitOf(id))
      const lesson = sections.filter(({ path }) => path === wanted)
      const part = task && !isElective(id) && lesson.find(({ title }) => title.startsWith(task.id))
      if (part) return showSection(cli, part)
      if (lesson.length > 0) return showPage(cli, lesson)
    }

    const [best, ...others] = findSections(cli, sections, query)
    showSection(cli, best)
    if (others.length > 0) cli.out.line('\nAlso:')
    for (const { address } of others.slice(0, MAX_OTHERS)) cli.out.line(`  ./wb docs ${address}`)
    return 0
  },
}

function findSections({ out }: Cli, sections: Section[], query: string): Section[] {
  const found = search(sections, query)
  if (found.length > 0) return found
  const known = sections.flatMap(({ title }) => title.toLowerCase().match(/\w{4,}/g) ?? [])
  const guess = closest(query, known)
  const near = guess ? search(sections, guess) : []
  if (near.length === 0) {
    throw new UserError(
      `No section mentions "${query}".`,
      'Try other words, or list the pages: ./wb docs',
    )
  }
  out.note(`Reading "${query}" as ${guess}.`)
  return near
}

function listPages({ out }: Cli, sections: Section[]): number {
  const firsts = sections.filter(({ page }, index) => page !== sections[index - 1]?.page)
  out.scope('docs', plural(firsts.length, 'page'))
  const table = (rows: Section[]): string =>
    safe(twoColumns(rows.map(({ page, title }) => [page, title])))
  const forAuthors = firsts.filter(({ page }) => FOR_AUTHORS.test(page))
  const inChinese = firsts.filter(({ original }) => original)
  out.line(table(firsts.filter((first) => !forAuthors.includes(first) && !first.original)))
  if (inChinese.length > 0) out.line(`\n简体中文:\n${table(inChinese)}`)
  if (forAuthors.length > 0) out.line(`\nFor authors:\n${table(forAuthors)}`)
  out.tip('Name a page, or search: ./wb docs tool result')
  return 0
}

function showPage({ out, switches, stdout }: Cli, sections: Section[]): number {
  const [top, ...rest] = sections
  out.scope('docs', top.page, top.title)
  if (switches.has('raw')) {
    for (const { depth, title, raw } of sections) {
      out.line(safe([`${'#'.repeat(depth)} ${title}`, ...raw].join('\n')))
    }
    return 0
  }
  out.line(`\n${readable(tidy(top.lines).slice(0, WINDOW_LINES), readingWidth(stdout))}\n`)
  for (const { address } of rest) out.line(`  ./wb docs ${address}`)
  out.tip(`The whole page: ./wb docs ${top.page} --raw`)
  return 0
}

function showSection({ out, switches, stdout }: Cli, section: Section): number {
  const isRaw = switches.has('raw')
  const lines = tidy(isRaw ? section.raw : section.lines)
  const shown = isRaw ? lines : lines.slice(0, WINDOW_LINES)
  out.scope('docs', section.page, section.title)
  out.line(`\n${isRaw ? safe(shown.join('\n')) : readable(shown, readingWidth(stdout))}`)
  const hidden = lines.length - shown.length
  if (hidden > 0) out.line(out.paint.dim(`… ${plural(hidden, 'more line')}`))
  if (hidden > 0 || shown.some((line) => line.startsWith('(folded: '))) {
    out.tip(`All of it: ./wb docs ${section.address} --raw`)
  }
  return 0
}

/** Prose is wrapped and a table loses its padding. Code stays as it is, for pasting. */
function readable(lines: string[], width: number): string {
  const isCode = fencedLines(lines.join('\n'))
  const fitted = lines.map((line, at) => {
    const bare = line.startsWith('|') ? line.replace(/ +/g, ' ').replace(/-{4,}/g, '---') : line
    return isCode[at] ? line : wrapped(bare, width)
  })
  return safe(fitted.join('\n'))
}

function tidy(lines: string[]): string[] {
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
    .split('\n')
}
