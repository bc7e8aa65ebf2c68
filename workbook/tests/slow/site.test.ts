// Reads the built site in a real Chromium. The tests in site/ are part of this file, to share its build.

import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { listFiles, readText } from '../../base/files.ts'
import { listPages } from '../../course/docs/blocks.ts'
import { required } from '../../course/index.ts'
import { ROOT } from '../cli.ts'
import { SEARCHES } from '../searches.ts'
import { built, LAPTOP, LONG, open, PHONE, REPO, SITE } from './site/built.ts'
import './site/copying.ts'
import './site/playground.ts'

const diagramsDrawn = (page) =>
  page.waitForFunction(() => !document.querySelector('.diagram:empty'))

/** By a link where it can, since a page that is loaded afresh compiles Mermaid again. */
async function visit(page, path: string) {
  const [, name] = /class="vp-doc (_[^" ]+)/.exec(readText(join(built, path))) ?? []
  if (!name || !(await page.$('.vp-doc'))) return page.goto(SITE + path)
  await page.waitForFunction('document.querySelector("#app").__vue_app__')
  await page.$eval('a', (link, href) => Object.assign(link, { href }).click(), SITE + path)
  await page.locator(`.vp-doc.${name}`).waitFor()
}

test('a reader goes from the home page to a lesson, its trace and its diff', LONG, async () => {
  const page = await open('', { viewport: LAPTOP })
  expect(await page.locator('.terminal').innerText()).toContain('● edit_file')
  expect(await page.locator('.vp-doc a[href*=traces]').count()).toBe(3)
  expect(await page.locator('.VPButton.alt').getAttribute('href')).toBe('/book/start.html')
  await page.locator('.VPButton.brand').click()
  await page.locator('.cm-content', { hasText: 'A whole agent' }).waitFor()
  await page.getByRole('link', { name: 'Agent Workbook' }).click()
  await page.locator('.terminal').waitFor()
  expect(await page.locator('.VPNavBarMenuLink').allInnerTexts()).toEqual(
    expect.arrayContaining(['Roadmap', 'Electives']),
  )

  await page.locator('a.VPFeature', { hasText: 'm5: ' }).click()
  await page.locator('.diagram svg', { hasText: 'Subagent' }).first().waitFor()
  const solution = page.locator('details pre', { hasText: 'new Conversation' }).last()
  expect(await solution.isVisible()).toBe(false)
  await page.locator('details', { hasText: 'new Conversation' }).last().locator('summary').click()
  expect(await solution.isVisible()).toBe(true)

  await page.getByRole('link', { name: 'Step through a trace' }).click()
  const trace = page.frameLocator('iframe')
  const request = trace.locator('.request')
  await request.waitFor()
  await expect.poll(() => page.evaluate('scrollY')).toBe(0)
  expect((await request.boundingBox()).y).toBeLessThan(LAPTOP.height - 200)
  await trace.getByRole('button', { name: 'Next' }).click()
  await page.reload()
  expect(await trace.locator('article h2').innerText()).toMatch(/^Request 2\s*Subagent/)
  await expect
    .poll(async () => (await page.locator('.VPSidebarItem.is-active').boundingBox()).y)
    .toSatisfy((y) => y > 0 && y < LAPTOP.height)

  await page.evaluate('history.back()')
  await page.getByRole('link', { name: 'as a diff' }).click()
  await page.locator('.diff.add', { hasText: 'taskTool' }).first().waitFor()
  expect(await page.locator('details', { hasText: 'answers m5.1' }).getAttribute('open')).toBe(null)
})

test('a Chinese reader finds the first lesson, searches, and switches back', LONG, async () => {
  const page = await open('', { viewport: LAPTOP })
  const language = () => page.locator('html').getAttribute('lang')
  await page.getByRole('link', { name: '中文', exact: true }).click()
  await page.locator('.VPSidebar').getByRole('link', { name: /^m0/ }).click()
  await page.waitForURL(/zh.lessons.m0-repl/)
  await page.getByLabel('你的预测').first().waitFor()
  expect(await language()).toBe('zh-CN')

  await page.getByRole('button', { name: '搜索' }).click()
  await page.getByRole('combobox').fill('上下文压缩')
  await page.locator('.result:nth-child(-n+2)[href*="zh/lessons/m6"]').first().click()
  await page.locator('.vp-doc[class*="m6-compaction"]').waitFor()
  await page.getByRole('link', { name: 'English', exact: true }).click()
  await page.getByRole('heading', { name: 'Context is scarce' }).waitFor()
  await expect.poll(language).toBe('en')
})

test('in each lesson, a run that is to be predicted opens only after an answer', LONG, async () => {
  const page = await open('lessons/m0-repl.html')
  const [box, fold] = ['.prediction input', '.prediction + details'].map((it) =>
    page.locator(it).first(),
  )
  await fold.locator('summary').click()
  expect(await fold.getAttribute('open')).toBe(null)
  await box.fill('Four requests')
  await box.press('Enter')
  expect(await fold.innerText()).toContain('Four requests go out')

  // The other lessons are only parsed, since drawing their diagrams takes seconds.
  const script = readText(join(ROOT, 'workbook/site/theme/predict.js'))
  await page.addScriptTag({ content: script.replace('export ', '') })
  for (const { folder } of required) {
    const asked = readText(join(ROOT, `docs/lessons/${folder}.md`)).match(/^.*\bpredict\b/gim) ?? []
    const boxes = await page.evaluate(
      (html) => {
        const lesson = new DOMParser().parseFromString(html, 'text/html')
        globalThis.askForPredictions(lesson)
        return lesson.querySelectorAll('.prediction').length
      },
      readText(join(built, `lessons/${folder}.html`)),
    )
    expect(boxes, folder).toBe(asked.length)
  }
})

test('each search leads to the right section, by keyboard', LONG, async () => {
  const page = await open('start.html', { colorScheme: 'dark' })
  const box = page.getByRole('combobox')

  await page.getByRole('button', { name: 'Search' }).waitFor()
  await expect.poll(() => page.keyboard.press('/').then(() => box.isVisible())).toBe(true)
  for (const [query, { page: name, anchor }] of SEARCHES) {
    await box.fill(query)
    const href = await page.getByRole('option').first().getAttribute('href')
    expect(href, query).toBe(`/book/${name.replace('README', 'start')}.html#${anchor}`)
  }

  await box.fill('<img src=x> (((')
  await box.fill('zzzyx')
  expect(await page.getByRole('status').innerText()).toContain('No section')

  await box.fill('compaction')
  await box.press('ArrowDown')
  await box.press('Enter')
  await page.waitForURL(/m6-compaction.html#/)
  expect(await box.isVisible()).toBe(false)
})

test('search knows no solution', () => {
  const index = JSON.parse(readText(join(built, 'search.json')))
    .flatMap(Object.values)
    .join('\n')
    .toLowerCase()
  const docs = listPages(ROOT)
    .map((path) => readText(join(ROOT, path)))
    .join('\n')
  const unfolded = docs.replace(/^<details>[\s\S]*?^<\/details>/gm, '').toLowerCase()
  const names = docs.match(/\b[a-z]+[A-Z][a-z]+\b/g).map((name) => name.toLowerCase())
  const folded = names.filter((name) => !unfolded.includes(name))
  expect(index).toContain('subagenttools')
  expect(folded.length).toBeGreaterThan(10)
  expect(folded.filter((name) => index.includes(name))).toEqual([])
})

test('no diagram is clipped on a phone, and no code at 1280 px', LONG, async () => {
  const page = await open('')
  const pages = listFiles(built).filter((path) =>
    /^(?!source\/|changes\/m[^5]|zh\/(?!lessons\/m1)).*html$/.test(path),
  )
  const clipped = (selector: string) =>
    page.$$eval(selector, (all) =>
      all
        .filter((each) => each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.textContent.slice(0, 60)),
    )
  expect(pages.length).toBeGreaterThan(20)

  for (const path of pages) {
    await page.setViewportSize(PHONE)
    await visit(page, path)
    await diagramsDrawn(page)
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(PHONE.width)
    expect(await clipped('.diagram, .language-sh pre'), path).toEqual([])
    if (path === 'claude-code.html') expect(await clipped('table')).toEqual([])

    await page.setViewportSize(LAPTOP)
    await page.$$eval('details', (all) => all.map((each) => each.setAttribute('open', '')))
    expect(await clipped('html, .vp-doc pre'), path).toEqual([])
  }
})

test.each([LAPTOP, PHONE])(
  'a link to a heading below a diagram lands on it, in %o',
  LONG,
  async (viewport) => {
    const page = await open('start.html', { viewport })
    await page.waitForFunction('document.querySelector("#app").__vue_app__')
    // Slow frames let a diagram be drawn in the middle of a jump. And not every browser holds the
    // page still when something grows above the fold.
    await page.evaluate('window.requestAnimationFrame = (run) => setTimeout(run, 500), 0')
    await page.addStyleTag({ content: '* { overflow-anchor: none }' })

    // The first has to wait for Mermaid to load, and the second does not.
    for (const path of ['lessons/m1-loop.html', 'lessons/m3-permissions.html']) {
      const [, id] = /class="diagram[\s\S]*?<h[23] id="(.+?)"/.exec(readText(join(built, path)))
      await page.$eval(
        '.vp-doc a',
        (link, href) => Object.assign(link, { href }).click(),
        `${SITE}${path}#${id}`,
      )
      await page.waitForFunction(
        (name) => document.querySelector(`.vp-doc[class*="${name}"] .diagram svg`),
        basename(path, '.html'),
      )
      await page.evaluate('new Promise((done) => requestAnimationFrame(done))')

      const { y } = await page.locator(`[id="${id}"]`).boundingBox()
      expect(y, path).toBeGreaterThan(100)
      expect(y, path).toBeLessThan(150)
    }
  },
)

test('on a phone, Back finds the place again, below diagrams and an open fold', LONG, async () => {
  const page = await open('lessons/m1-loop.html', { viewport: PHONE })
  await diagramsDrawn(page)
  await page.locator('.vp-doc summary').first().click()
  const link = page.locator('.vp-doc p a[href^="/book/"]').last()
  await link.scrollIntoViewIfNeeded()
  const { y } = await link.boundingBox()
  await link.click()
  await page.locator('.vp-doc[class*="m1-loop"]').waitFor({ state: 'detached' })

  await page.evaluate('history.back()')
  await page.locator('.vp-doc[class*="m1-loop"] .diagram svg').first().waitFor()
  await diagramsDrawn(page)
  await expect.poll(async () => Math.abs((await link.boundingBox()).y - y)).toBeLessThan(5)
})

test("on a phone, a comparison's cells stand under their headings", LONG, async () => {
  const page = await open('claude-code.html', { viewport: PHONE })
  const [heading, cell] = await Promise.all(
    ['Claude Code', '2 system'].map((hasText) =>
      page.locator('.cell', { hasText }).first().boundingBox(),
    ),
  )
  expect(cell.x).toBe(heading.x)
  expect(cell.x + cell.width).toBeLessThan(PHONE.width)
})

test('the set-up commands start with the address to clone', LONG, async () => {
  const page = await open('start.html')
  expect(await page.locator('.language-sh pre').first().textContent()).toMatch(
    `git clone ${REPO}\ncd my-book\nnpm start`,
  )
})

test('"next page" leads through every page for learners, and to none for authors', () => {
  const seen = []
  for (let path of ['start.html', 'zh/index.html']) {
    while (path && !seen.includes(path)) {
      seen.push(path)
      path = /pager-link next" href="\/book\/(.+?)"/.exec(readText(join(built, path)))?.[1]
    }
  }
  const unseen = listPages(ROOT)
    .filter((path) => path.startsWith('docs/'))
    .filter((path) => !seen.includes(path.replace(/^docs\/(.*)md$/, '$1html')))
  expect(unseen).toEqual(['docs/contributing.md', 'docs/mutation.md', 'docs/speed.md'])
})

test('every link leads to a page of the site, and to a heading that is there', () => {
  const texts = new Map(
    listFiles(built).map((path) => [
      path,
      /\.(html|json)$/.test(path) ? readText(join(built, path)) : '',
    ]),
  )
  const html = (path: string) => texts.get(decodeURI(path))
  const results = JSON.parse(html('search.json')).map(({ href }) => `<a href="/book${href}">`)
  const dead = listFiles(built)
    .filter((path) => path.endsWith('.html') || path === 'search.json')
    .flatMap((path) =>
      [
        ...(path === 'search.json' ? results.join() : html(path)).matchAll(
          /<a [^>]*href="([^"]+)"/g,
        ),
      ]
        .map(([, href]) => new URL(href, SITE + path))
        .filter(({ hostname }) => hostname === 'localhost')
        .filter(({ pathname, hash }) => {
          const target = html(pathname.replace(/\/$/, '/index.html').replace('/book/', ''))
          return !target?.includes(hash && `id="${decodeURI(hash.slice(1))}"`)
        })
        .map(({ href }) => `${path}: ${href}`),
    )

  expect(dead).toEqual([])
})
