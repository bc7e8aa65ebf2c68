// Builds the site, as it would be hosted under a path, and reads it in a real Chromium.

import { execFile } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { listPages } from '../../docs/blocks.ts'
import { listFiles, readText } from '../../files.ts'
import { ROOT } from '../cli.ts'
import { launchBrowser } from './browser.ts'

const SITE = 'http://localhost/book/'
const LONG = { timeout: 300_000 }

const browser = await launchBrowser()
const built = mkdtempSync(join(tmpdir(), 'wb site-'))
afterAll(() => rmSync(built, { recursive: true }))
beforeAll(async () => {
  const args = ['run', 'docs', '--', '--out', built, '--base', 'book']
  await promisify(execFile)('npm', args, {
    cwd: ROOT,
    env: { ...process.env, NODE_ENV: undefined },
  })
}, 900_000)

/** Every request is answered from the build. One for anything else is a fault. */
async function open(path: string, options = {}) {
  const page = await browser.newPage(options)
  const trouble = []
  page.on('pageerror', (error) => trouble.push(error.message))
  page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()))
  await page.route('**/*', (route) => {
    const url = route.request().url()
    const file = join(built, url.slice(SITE.length).split('?')[0] || 'index.html')
    if (url.startsWith(SITE) && existsSync(file)) return route.fulfill({ path: file })
    trouble.push(url)
    return route.abort()
  })
  onTestFinished(() => page.close().then(() => expect(trouble).toEqual([])))
  await page.goto(SITE + path)
  return page
}

test('a reader goes from the home page to a lesson, its trace and its diff', LONG, async () => {
  const page = await open('')
  expect(await page.locator('.terminal').innerText()).toContain('● edit_file')

  await page.getByRole('link', { name: 'Spend tokens to buy context' }).click()
  await page.locator('.diagram svg', { hasText: 'Subagent' }).waitFor()
  const solution = page.locator('details pre', { hasText: 'new Conversation' })
  expect(await solution.isVisible()).toBe(false)
  await page.locator('summary', { hasText: 'm5.1' }).click()
  expect(await solution.isVisible()).toBe(true)

  await page.getByRole('link', { name: 'Step through a trace' }).click()
  const trace = page.frameLocator('iframe')
  await trace.getByRole('button', { name: 'Next' }).click()
  expect(await trace.locator('main h2').innerText()).toMatch(/^Request 2\s*Subagent/)

  await page.getByRole('link', { name: 'The lesson', exact: true }).click()
  await page.getByRole('link', { name: 'as a diff' }).click()
  await page.locator('.diff.add', { hasText: 'taskTool' }).first().waitFor()
  expect(await page.locator('details', { hasText: 'answers m5.1' }).getAttribute('open')).toBe(null)
})

test('search finds a lesson, and knows no solution', LONG, async () => {
  const page = await open('start.html', { colorScheme: 'dark' })

  await page.getByRole('button', { name: 'Search' }).click()
  await page.locator('#localsearch-input').fill('iron rules')
  await page.locator('a.result[href*="m5-subagents"]').first().waitFor()

  const indexFile = listFiles(built).find((path) => path.includes('localSearchIndex'))
  const index = readText(join(built, indexFile))
  const docs = listPages(ROOT)
    .map((path) => readText(join(ROOT, path)))
    .join('\n')
  const unfolded = docs.replace(/^<details>[\s\S]*?^<\/details>/gm, '').toLowerCase()
  const names = docs.match(/\b[a-z]+[A-Z][a-z]+\b/g).map((name) => name.toLowerCase())
  const folded = names.filter((name) => !unfolded.includes(name))
  expect(index).toContain('"subagenttools"')
  expect(folded.length).toBeGreaterThan(10)
  expect(folded.filter((name) => index.includes(`"${name}"`))).toEqual([])
})

test('every diagram is drawn, and no page is wider than a phone', LONG, async () => {
  const page = await open('', { viewport: { width: 375, height: 700 } })
  const pages = listFiles(built).filter((path) => /^(?!source\/|changes\/m[^5]).*html$/.test(path))
  expect(pages.length).toBeGreaterThan(20)

  for (const path of pages) {
    await page.goto(SITE + path)
    await page.waitForFunction(() => !document.querySelector('.diagram:empty'))
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(375)
  }
})

test('every link leads to a page of the site, and to a heading that is there', () => {
  const html = (path: string) => readText(join(built, decodeURI(path)))
  const dead = listFiles(built)
    .filter((path) => path.endsWith('.html'))
    .flatMap((path) =>
      [...html(path).matchAll(/<a [^>]*href="([^"]+)"/g)]
        .map(([, href]) => new URL(href, SITE + path))
        .filter(({ hostname }) => hostname === 'localhost')
        .filter(({ pathname, hash }) => {
          const target = html(pathname.replace('/book/', '') || 'index.html')
          return !target?.includes(hash && `id="${decodeURI(hash.slice(1))}"`)
        })
        .map(({ href }) => `${path}: ${href}`),
    )

  expect(dead).toEqual([])
})
