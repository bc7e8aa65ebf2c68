// The trace page in a real Chromium.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { writeAtomic } from '../../files.ts'
import { scratchIn } from '../../run/scratch.ts'
import { lastTrace, readTrace, saveTrace } from '../../trace/record.ts'
import { runWb, scratchFolder } from '../cli.ts'
import { assistant, fakeWith, post, use, user } from '../fake/requests.ts'
import { longRun } from '../long-run.ts'
import { typed, workbookWith } from '../running.ts'
import { launchBrowser } from './browser.ts'

const MARKUP =
  '</script><script>window.ran = true</script><!--<img src=x onerror="window.ran = true">'

const browser = await launchBrowser()

async function openTrace(root, options = {}) {
  await runWb(root, 'trace --out trace.html')
  const file = join(root, 'trace.html')
  const page = await browser.newPage({ offline: true, ...options })
  const trouble = []
  page.on('pageerror', (error) => trouble.push(error.message))
  page.on('console', (message) => trouble.push(message.text()))
  page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()))
  onTestFinished(() => expect(trouble).toEqual([]))
  await page.goto(pathToFileURL(file).href)
  return { page, bytes: statSync(file).size, shown: () => page.locator('main').innerText() }
}

function recorded(exchanges) {
  const root = scratchFolder()
  saveTrace(lastTrace(root), { title: MARKUP, simulated: true }, exchanges)
  return root
}

test('the keyboard steps through a subagent and a compaction, and markup stays text', async () => {
  const root = workbookWith()
  writeAtomic(join(scratchIn(join(root, '.workbook/scratch')).project, 'a.js'), MARKUP)
  await runWb(root, 'run m6 --solution --keep --window 4000', {
    stdin: typed('give me a tour', 'read everything'),
  })
  const { exchanges } = readTrace(lastTrace(root))
  const { page, shown } = await openTrace(root)

  expect(await page.locator('.lane .name').allInnerTexts()).toEqual(
    ['Agent', 'Subagent 1', 'Summary'].map((name) => expect.stringContaining(name)),
  )
  const views = []
  for (const at of exchanges.keys()) {
    views.push(await shown())
    expect(views[at]).toMatch(new RegExp(`^Request ${at + 1}(?!\\d)`))
    await page.keyboard.press('ArrowRight')
  }
  expect(views[0]).toMatch(/task.*Its result, sent in request 5/s)
  expect(views[3]).toContain('Subagent 1')
  expect(views[3]).toContain(MARKUP)
  expect(views.join()).toMatch(
    /Refused with 400\s+too-long.*Summary.*Compacted: \d+ messages are gone/s,
  )
  expect(await page.evaluate('window.ran')).toBeUndefined()

  await page.keyboard.press('Home')
  await page.keyboard.press('Tab')
  await page.keyboard.press('ArrowDown')
  await page.getByText('Raw request').press('Enter')
  expect(JSON.parse(await page.locator('pre.raw').innerText())).toEqual(exchanges[1].request)
})

test('500 requests fit a narrow screen, in a file that grows with the conversation', async () => {
  const { bytes: tenth } = await openTrace(recorded(longRun(50)))
  const { page, bytes, shown } = await openTrace(recorded(longRun(500)), {
    viewport: { width: 380, height: 800 },
  })
  expect(bytes).toBeLessThan(10 * tenth)

  await page.keyboard.press('End')
  expect(await shown()).toContain('file-499.txt')
  await page.getByRole('link', { name: 'request 499' }).first().click()
  await expect.poll(shown).toContain('file-498.txt')
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(380)
})

test('a refusal shows its rule, whatever shape the request had', async () => {
  const fake = fakeWith()
  const broken = [
    { messages: [user('a'), assistant(use()), user('b')] },
    { messages: [null, { content: [null, 7] }], tools: [null] },
    { raw: '{' },
  ]
  for (const request of broken) await post(fake, request)
  const { page, shown } = await openTrace(recorded(fake.exchanges))

  expect(await shown()).toContain('No request carried a result for this call.')
  for (const { refusal } of fake.exchanges) {
    expect(await shown()).toContain(refusal.explanation)
    await page.getByRole('button', { name: 'Next' }).click({ force: true })
  }
})
