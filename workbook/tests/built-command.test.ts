// A build runs its agent as a script with cached code. Nobody should be able to tell, but by the time.

import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { buildAgent } from '../build/bundle.ts'
import { writeFiles } from '../files.ts'
import { linkPackages } from '../starter/copy.ts'
import { scratchFolder } from './cli.ts'

async function built(files: Record<string, string>) {
  const source = scratchFolder()
  linkPackages(source)
  writeFiles(source, new Map(Object.entries(files)))
  const command = await buildAgent(source, join(scratchFolder(), 'build'), 'agent')
  const folder = dirname(command)
  return {
    command,
    script: join(folder, 'agent.js'),
    run: (...args: string[]) =>
      spawnSync(process.execPath, [command, ...args], { encoding: 'utf8' }),
    caches: () =>
      readdirSync(folder)
        .filter((name) => name.startsWith('compiled-'))
        .map((name) => join(folder, name)),
  }
}

/** Sends one request, to itself, unless it is asked for help. */
const REQUESTING = `
import { once } from 'node:events'
import { createServer } from 'node:http'
if (!process.argv.includes('--help')) {
  const server = createServer((request, response) => request.resume().on('end', () => response.end()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  await fetch('http://127.0.0.1:' + server.address().port, { method: 'POST', body: 'hi' })
  server.close()
}
console.log('first')`

test('in a script, imports mean what they did in the module', async () => {
  const plugin = join(scratchFolder(), 'plugin.mjs')
  writeFileSync(plugin, "export const word = await 'plugged'")
  const agent = await built({
    'main.ts': `
      import { basename, type ParsedPath } from 'path'
      import { readFile } from 'node:fs/promises'
      import { rgPath } from '@vscode/ripgrep'
      import * as ripgrep from '@vscode/ripgrep'
      export const text = /é🙂/.source + ' import.meta import(x)'
      console.log(text, basename('a/b'), (await import('node:path')).sep)
      console.log((await readFile(rgPath)).length > 0, ripgrep.rgPath === rgPath)
      console.log((await import(process.argv[2])).word, import.meta.filename)`,
  })

  const { stdout, stderr } = agent.run(plugin)

  expect(existsSync(agent.script)).toBe(true)
  expect(stderr).toBe('')
  expect(stdout).toBe(`é🙂 import.meta import(x) b /\ntrue true\nplugged ${agent.command}\n`)
})

test.each([
  [
    'a cycle that loads late, with a top-level await',
    {
      'main.ts': "console.log((await import('./a.ts')).a)",
      'a.ts': "import { s } from './s.ts'\nimport { b } from './b.ts'\nexport const a = s + b",
      'b.ts': "import { a } from './a.ts'\nexport const b = 1\nglobalThis.later = () => a",
      's.ts': 'export const s = await 1',
    },
    /^2\n$/,
  ],
  [
    'a late file that needs what this Node lacks',
    {
      'main.ts': "await import('./a.ts').catch(() => console.log('without'))",
      'a.ts': "import 'node:absent'",
    },
    /^without\n$/,
  ],
  [
    "a patch on one of Node's modules",
    {
      'main.ts': `import fs, { existsSync } from 'node:fs'
        fs.existsSync = (path) => !existsSync(path)
        console.log(fs.existsSync('/'))`,
    },
    /^false\n$/,
  ],
  [
    'a misspelt name',
    { 'main.ts': "import { existSync } from 'node:fs'\nglobalThis.later = () => existSync('/')" },
    /export named 'existSync'/,
  ],
])('an agent with %s behaves as a module', async (_, files, printed) => {
  const { stdout, stderr } = (await built(files)).run()

  expect(stdout + stderr).toMatch(printed)
})

test.each([
  ["await 0; throw new Error('Broken.')", 1],
  ['await new Promise(() => {})', 13],
  ['Object.freeze(process.argv).extra = 1', 1],
])('%s ends it with %i, as it would a module', async (code, status) => {
  expect((await built({ 'main.ts': code })).run().status).toBe(status)
})

test('the first run that sends a request keeps its code, and later runs use it', async () => {
  const agent = await built({ 'main.ts': REQUESTING })
  agent.run('--help')
  expect(agent.caches()).toEqual([])

  agent.run()
  const [cache] = agent.caches()
  const { ino } = statSync(cache)

  expect(agent.run().stdout).toBe('first\n')
  expect(agent.caches()).toEqual([cache])
  expect(statSync(cache).ino, 'code that Node turns down is saved again').toBe(ino)
})

test.each([
  ['cut short', (whole) => whole.subarray(0, whole.length >> 1)],
  ['damaged', (whole) => whole.fill(0, 200, whole.length - 200)],
])('a cache that was %s is replaced', async (_, spoil) => {
  const agent = await built({ 'main.ts': REQUESTING })
  agent.run()
  const [cache] = agent.caches()
  const spoilt = spoil(readFileSync(cache))
  writeFileSync(cache, spoilt)

  expect(agent.run().stdout).toBe('first\n')
  expect(readFileSync(cache).equals(spoilt)).toBe(false)
})

test('the cache of another script of the same length is not run', async () => {
  const agent = await built({ 'main.ts': REQUESTING })
  agent.run()

  writeFileSync(agent.script, readFileSync(agent.script, 'utf8').replace('"first"', '"other"'))

  expect(agent.run().stdout).toBe('other\n')
  expect(agent.caches()).toHaveLength(1)
})

test('a cache that can be neither read nor saved goes unmentioned, and leaves no draft', async () => {
  const agent = await built({ 'main.ts': REQUESTING })
  agent.run()
  const [cache] = agent.caches()
  rmSync(cache)
  writeFiles(cache, new Map([['in-the-way', '']]))

  expect(agent.run()).toMatchObject({ status: 0, stdout: 'first\n', stderr: '' })
  expect(agent.caches()).toEqual([cache])
})
