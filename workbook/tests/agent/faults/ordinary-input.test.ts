// Ordinary input works, and a result names the true cause.
import { once } from 'node:events'
import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { bash, read, write } from '../../../../tests/m3-permissions/attempt.ts'
import { CONTINUE, logOf } from '../../../../tests/m8-sessions/logs.ts'
import { hookSettings } from '../../../../tests/m9-mcp/hooks.ts'
import { mcpJson, stub, TRUST } from '../../../../tests/m9-mcp/servers.ts'
import { call, promptOf } from '../../../../tests/support/index.ts'
import { agent, answer, at, edit, serve } from './help.ts'

test.each([
  [['-p', '- item'], '', '- item'],
  [['-p', '--output-format', 'json', 'hi'], '', 'hi'],
  [['-p', '--verbose', '--output-format', 'stream-json', '--a b'], '', '--a b'],
  [['-p'], 'piped\n', 'piped'],
  [['--print=hi'], 'piped\n', 'hi\n\npiped'],
])('%j runs', async (args, stdin, prompt) => {
  const run = await agent().run(args, ['Ok.'], { stdin })
  expect([promptOf(run.lastRequest), run.exitCode]).toEqual([prompt, 0])
})

test('ANTHROPIC_AUTH_TOKEN alone will do', async () => {
  const env = { ANTHROPIC_API_KEY: undefined, ANTHROPIC_AUTH_TOKEN: 'token' }
  expect((await agent().ask('hi', ['Hi.'], { env, apiKey: 'token' })).stdout).toBe('Hi.\n')
})

test('requests go through the proxy that the environment names', async () => {
  const { port } = new URL(await serve(() => answer('Through.')))
  const asked = []
  const proxy = createServer().on('connect', (request, socket) => {
    asked.push(request.url)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket
      .on('error', () => {})
      .pipe(connect(Number(port), '127.0.0.1').on('error', () => {}))
      .pipe(socket)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  const env = { http_proxy: `http://127.0.0.1:${proxy.address().port}`, no_proxy: '', NO_PROXY: '' }
  const run = await agent().ask('hi', [], { ...at('http://model.invalid', env), spawn: true })
  expect([run.stdout, asked]).toEqual(['Through.\n', ['model.invalid:80']])
})

test('a .gitignore above a project that is no repository hides nothing', async () => {
  const app = agent({ '../.gitignore': '*\n', '.gitignore': 'b.txt\n', 'a.txt': '', 'b.txt': '' })
  rmSync(app.path('.git'), { recursive: true })
  expect((await app.use('find_files', { pattern: '*.txt' })).text).toMatch(/of 1\]\na.txt$/)
})

test('a binary file is searched when it is named, and an empty search says what it skipped', async () => {
  const grep = (path) => call('grep_search', { pattern: 'needle', path })
  const [all, named] = await agent({ 'a.bin': '\0\nneedle\n' }).useAll([grep('.'), grep('a.bin')])
  expect(all.text).toMatch(/binary.*No matches/s)
  expect(named.text).toContain('a.bin:2:needle')
})

test("find_files's limit counts matches, and not the files that it passes over", async () => {
  const app = agent({ 'needle.ts': '' })
  // Long paths reach the limit on characters with few files.
  const folder = app.path(`${'x'.repeat(200)}/`.repeat(4))
  mkdirSync(folder, { recursive: true })
  for (let at = 0; at < 8500; at++) writeFileSync(`${folder}/${'y'.repeat(150)}${at}`, '')
  const find = (pattern) => call('find_files', { pattern })
  const [one, all] = await app.useAll([find('*.ts'), find('*')])
  expect([one.text, all.text]).toEqual([
    expect.stringContaining('needle.ts'),
    expect.stringContaining('too many'),
  ])
})

test('[!j] in a glob means "not j"', async () => {
  const result = await agent({ 'a.js': '', 'a.ts': '' }).use('find_files', { pattern: '*.[!j]s' })
  expect(result.text).toMatch(/of 1\]\na.ts$/)
})

test('a file is not stale after a formatter hook, or when it was only touched', async () => {
  const app = agent({ 'a.txt': 'one\n', ...hookSettings({ PostToolUse: 'echo >> a.txt' }, 'Edit') })
  const touched = () => {
    utimesSync(app.path('a.txt'), 1, 1)
    return edit('a.txt', 'one', 'two')
  }
  await app.useAll([read('a.txt'), touched, edit('a.txt', 'two', 'three')], TRUST)
  expect(app.read('a.txt')).toBe('three\n\n\n')
})

test('CommonJS may return at its top level', async () => {
  const results = await agent().useAll(
    ['a.cjs', 'a.js', 'a.mjs'].map((path) => write(path, 'return\n')),
  )
  expect(results.map(({ text }) => text.includes('does not parse'))).toEqual([false, false, true])
})

test("an MCP result's structure comes with its text, unless the text repeats it", async () => {
  const giving = (text) =>
    call('mcp__shop__echo', {
      result: { content: [{ type: 'text', text }], structuredContent: { n: 7 } },
    })
  const results = await agent(mcpJson({ shop: stub() })).useAll(
    [giving('Found.'), giving('{ "n": 7 }')],
    TRUST,
  )
  expect(results.map(({ text }) => text)).toEqual(['Found.\n{"n":7}', '{ "n": 7 }'])
})

test('a command that is too long, and a working folder that is gone, are named', async () => {
  const calls = [bash(`: ${'x'.repeat(140_000)}`), bash('rmdir "$PWD"'), bash('true')]
  const [long, , gone] = await agent({ 'work/': '' }).useAll(calls, {
    args: ['--cwd', 'work', '--max-tokens', '64000'],
  })
  expect(long.text).toContain('script file')
  expect(gone.text).toMatch(/working folder.*is gone/)
})

test('a lock that cannot be made is not blamed on another agent', async () => {
  const app = agent()
  await app.ask('hi', ['Hi.'])
  // Root may write anywhere, so a read-only folder has to be imitated.
  const { default: fs } = await import('node:fs')
  const { syncBuiltinESMExports } = await import('node:module')
  const { writeFileSync: real } = fs
  fs.writeFileSync = (file, ...rest) => {
    if (`${file}`.endsWith('.lock')) throw Object.assign(new Error('read-only'), { code: 'EROFS' })
    return real(file, ...rest)
  }
  syncBuiltinESMExports()
  onTestFinished(() => {
    fs.writeFileSync = real
    syncBuiltinESMExports()
  })
  const run = await app.ask('more', ['Ok.'], CONTINUE)
  expect(run.stderr).not.toContain('Another agent')
  expect(app.read(logOf(app))).toContain('more')
})
