// The given code around the file tools: what they refuse, and which files a search covers.
import { appendFileSync, chmodSync, readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hitsIn, pathsIn } from '../../../tests/m2-tools/searching.ts'
import { call, together } from '../../../tests/support/index.ts'
import { LAST, solution } from './solution.ts'

const change = (path: string, old_str: string, new_str: string) =>
  call('edit_file', { path, old_str, new_str })
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']))

test('a binary file is named, not shown', async () => {
  const app = solution(LAST, { 'image.dat': new Uint8Array(65_536) })

  const result = await app.use('read_file', { path: 'image.dat' })

  expect(result.isError, 'wanted an error').toBe(true)
  expect(result.text.slice(0, 300), 'say why it cannot be shown').toContain('binary')
})

test('a file with a byte order mark and CRLF reads like a clean one', async () => {
  const saved = '\ufeffone\r\ntwo\r\n'
  const app = solution(LAST, { 'utf8.txt': saved, 'utf16.txt': Buffer.from(saved, 'utf16le') })

  const results = await app.useAll([
    call('read_file', { path: 'utf8.txt' }),
    call('read_file', { path: 'utf16.txt' }),
  ])

  for (const { text } of results) {
    expect(text, 'wanted no mark and no \\r').toMatch(/^ *1\tone\n *2\ttwo$/m)
  }
})

test('a write to a folder is refused', async () => {
  const [folder, file] = await solution(LAST, { 'src/': '' }).useAll(
    ['src', 'src/a.txt'].map((path) => call('write_file', { path, content: 'x' })),
  )

  expect(folder.isError, 'a folder cannot be written').toBe(true)
  expect(file.isError, 'the next write should still work').toBe(false)
})

test('an edit keeps the byte order mark and the executable bit', async () => {
  const app = solution(LAST, { 'go.sh': '\ufeffecho old\n' })
  chmodSync(app.path('go.sh'), 0o755)

  await app.useAll([change('go.sh', 'echo old', 'echo new')])

  expect(app.read('go.sh'), 'the mark should still come first').toBe('\ufeffecho new\n')
  expect(statSync(app.path('go.sh')).mode & 0o777, 'the mode should still be 755').toBe(0o755)
})

test('two edits in one reply both land', async () => {
  const app = solution(LAST, { 'a.txt': 'a b' })
  const both = together(change('a.txt', 'a', 'A'), change('a.txt', 'b', 'B'))

  await app.ask('Shout', [call('read_file', { path: 'a.txt' }), both, 'Done.'])

  expect(app.read('a.txt'), 'the second edit should build on the first').toBe('A B')
})

test('a file that changed since it was read is not edited', async () => {
  const app = solution(LAST, { 'a.txt': 'one\n' })

  const [, refused] = await app.useAll([
    call('read_file', { path: 'a.txt' }),
    () => {
      appendFileSync(app.path('a.txt'), 'two\n')
      return change('a.txt', 'one', 'ONE')
    },
    call('read_file', { path: 'a.txt' }),
    change('a.txt', 'one', 'ONE'),
  ])

  expect(refused.isError, 'the first edit should be refused').toBe(true)
  expect(app.read('a.txt'), 'after a fresh read, it should work').toBe('ONE\ntwo\n')
})

test('an edit that would do damage, or nothing, is refused', async () => {
  const latin1 = Buffer.from('old café\n', 'latin1')
  const app = solution(LAST, { 'latin1.txt': latin1, 'a.txt': 'old\n' })

  const results = await app.useAll([
    change('latin1.txt', 'old', 'new'),
    change('missing.txt', 'old', 'new'),
    change('a.txt', '', 'new'),
    change('a.txt', 'old'.repeat(15_000), 'new'),
    change('a.txt', 'old', 'old'),
  ])

  for (const { isError, text } of results) {
    expect(isError, `wanted a refusal, but got: ${text}`).toBe(true)
    expect(text.length, 'a refusal should be short').toBeLessThan(1000)
  }
  expect(readFileSync(app.path('latin1.txt')), 'é should not be re-encoded').toEqual(latin1)
  expect(app.read('a.txt')).toBe('old\n')
})

test('in grep_search, include narrows and exclude removes', async () => {
  const app = solution(LAST, {
    'src/a.ts': 'hit\n',
    'src/a.md': 'hit\n',
    'src/vendor/b.ts': 'hit\n',
  })

  const result = await app.use('grep_search', {
    pattern: 'hit',
    include: '*.ts',
    exclude: 'vendor',
  })

  expect(hitsIn(result)).toEqual(['src/a.ts:1:hit'])
})

test('in find_files, include narrows and exclude removes', async () => {
  const app = solution(LAST, empty('a.ts', 'a.md', 'a.test.ts', 'b.ts'))

  const result = await app.use('find_files', {
    pattern: 'a.*',
    include: '*.ts',
    exclude: '*.test.ts',
  })

  expect(pathsIn(result)).toEqual(['a.ts'])
})

test('an ignored folder can be searched by name, and a bad scope is an error', async () => {
  const app = solution(LAST, { '.gitignore': 'dist/\n', 'dist/b.js': '' })

  const [ignored, missing, negated] = await app.useAll([
    call('find_files', { pattern: '*.js', path: 'dist' }),
    call('find_files', { pattern: '*.js', path: 'nowhere' }),
    call('find_files', { pattern: '*.js', include: '!src/**' }),
  ])

  expect(pathsIn(ignored)).toEqual(['dist/b.js'])
  expect(missing.isError, 'a wrong path must not look like an empty folder').toBe(true)
  expect(negated.isError, 'exclude is the way to leave files out').toBe(true)
})
