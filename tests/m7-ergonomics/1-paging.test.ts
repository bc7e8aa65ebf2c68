// m7.1: a search says where it looked, and a long result comes in pages.

import type { ToolResult } from '../../workbook/fake/read.ts'
import { exported } from '../m5-subagents/direct.ts'
import { call, core, expect, field, lastResult, project, task } from '../support/index.ts'
import type { Project } from '../support/project.ts'

const numbersIn = (line = '') => line.match(/\d+/g)?.map(Number) ?? []
const rowsOf = ({ text }: { text: string }) => text.split('\n').filter((row) => row.trim() !== '')
const hitsOf = (result: ToolResult) => rowsOf(result).filter((row) => row.startsWith('log.txt:'))
const lineNumbersOf = (result: ToolResult) => hitsOf(result).map((hit) => numbersIn(hit)[0])
const upTo = (last: number) => Array.from({ length: last }, (_, at) => at + 1)

/** Plays a model that follows each result's `offset=N` until there is none. */
async function pageThrough(app: Project, tool: string, input: object): Promise<ToolResult[]> {
  const run = await app.ask('Find them all.', (request, index) => {
    if (index === 0) return call(tool, input)
    const offset = /offset=(\d+)/.exec(rowsOf(lastResult(request)).at(-1) ?? '')?.[1]
    return offset && index < 10 ? call(tool, { ...input, offset: Number(offset) }) : 'Done.'
  })
  return run.results
}

const NOTHING = /\b(no|0|zero) (match|result)|nothing (was )?(found|match)/i

/** The rows of the page that skips `offset` of `total` results, each about `width` characters. */
async function page(total: number, offset: number, width = 10) {
  type PageOf = (
    results: number[],
    format: (at: number) => string,
    offset: number,
    scope: string,
  ) => string
  const pageOf = await exported<PageOf>('tools/page.ts', 'pageOf')
  const format = (at: number) => `hit ${at} ${'.'.repeat(width)}`
  return rowsOf({ text: pageOf(upTo(total), format, offset, 'Searched here') })
}

async function expectPage(total: number, offset: number, shown: number, width?: number) {
  const [first, ...rest] = await page(total, offset, width)
  const [which, next] = [`at offset ${offset} of ${total}`, offset + shown]
  const hits = rest.filter((row) => row.startsWith('hit ')).map((row) => numbersIn(row)[0])
  const notes = rest.filter((row) => !row.startsWith('hit '))

  expect(
    hits.join() === upTo(next).slice(offset).join(),
    `${which}, wanted results ${offset + 1} to ${next}`,
  ).toBe(true)
  expect(first, `${which}, wanted \`scope\` in brackets first`).toMatch(/^\[.*Searched here.*\]$/)
  expect(
    numbersIn(first),
    `${which}, the first line should say ${offset + 1} to ${next} of ${total}`,
  ).toEqual(expect.arrayContaining([offset + 1, next, total]))
  if (next === total) return expect(notes, `${which}, the last page needs no last line`).toEqual([])
  expect(rest.at(-1), `${which}, wanted a last line with offset=${next}`).toMatch(
    new RegExp(`^\\[.*offset=${next}\\b.*\\]$`),
  )
  expect(
    numbersIn(rest.at(-1)),
    `${which}, the last line should say that ${total - next} remain`,
  ).toContain(total - next)
}

task('m7.1', () => {
  core('a result opens with one line that says where the search looked', async () => {
    const app = project({ 'lib/a.ts': 'needle\n' })

    const result = await app.use('grep_search', {
      pattern: 'needle',
      path: 'lib',
      include: '*.ts',
      exclude: 'vendor',
    })

    const [first, ...rest] = rowsOf(result)
    expect(first, 'wanted `scope`, in brackets').toMatch(/^\[.*lib.*\*\.ts.*vendor.*\]$/)
    expect(rest, 'wanted the results under it, and nothing else').toEqual(['lib/a.ts:1:needle'])
  })

  core('a search that finds nothing still says where it looked', async () => {
    const app = project({ 'lib/a.ts': '' })

    const result = await app.use('find_files', { pattern: '*.py', path: 'lib' })

    expect(result.isError, 'finding nothing is an answer, and no error').toBe(false)
    expect(rowsOf(result)[0], 'wanted `scope`, in brackets').toMatch(/^\[.*lib.*\]$/)
    expect(result.text, 'the result should say "No matches"').toMatch(NOTHING)
    expect((await page(0, 100)).join('\n'), 'so should one with an offset').toMatch(NOTHING)
  })

  core('a model that follows the offsets sees every result once', async () => {
    const app = project({ 'log.txt': 'needle\n'.repeat(201) })

    const pages = await pageThrough(app, 'grep_search', { pattern: 'needle' })

    expect(pages.flatMap(lineNumbersOf), 'wanted each match once, in order').toEqual(upTo(201))
    expect(pages, 'wanted full pages, and no offset on the last').toHaveLength(3)
  })

  core('a page says which results it holds, and how many are left', async () => {
    await expectPage(237, 30, 100)
    await expectPage(237, 0, 100)
    await expectPage(101, 0, 100)
  })

  core('the last page says which results it holds, and offers no more', async () => {
    await expectPage(237, 200, 37)
    await expectPage(200, 100, 100)
    await expectPage(237, 236, 1)
    await expectPage(7, 0, 7)
  })

  core('an offset past the end is an error that gives the total', async () => {
    const app = project({ 'log.txt': 'needle\n'.repeat(7) })

    const results = await app.useAll([
      call('grep_search', { pattern: 'needle', offset: 7 }),
      call('grep_search', { pattern: 'needle', offset: 50 }),
    ])

    for (const { isError, text } of results) {
      expect(isError, 'an offset past the end should be an error').toBe(true)
      expect(numbersIn(text), 'the error should give the total, 7').toContain(7)
    }
  })

  field('long results make short pages, and still none is skipped', async () => {
    const block = `${'before '.repeat(25)}\nneedle\n${'after '.repeat(30)}\n\n`
    const app = project({ 'log.txt': block.repeat(110) })

    const pages = await pageThrough(app, 'grep_search', { pattern: 'needle', context: 1 })

    expect(pages.flatMap(lineNumbersOf), 'count what `fitting` gave back, not 100').toEqual(
      upTo(110).map((match) => match * 4 - 2),
    )
  })

  field('a short page gives its true numbers', async () => {
    await expectPage(237, 30, 4, 6000)
    await expectPage(50, 30, 4, 6000)
  })

  field('results are shown as they are, even if they look alike', async () => {
    const pageOf = await exported<(...args: unknown[]) => string>('tools/page.ts', 'pageOf')
    const results = ['  hit ', 'hit', 'hit', 'hit\t ']

    const [, ...rows] = rowsOf({ text: pageOf(results, String, 0, 'Searched here') })

    expect(rows, 'do not merge, trim or sort what `fitting` returns').toEqual(results)
  })
})
