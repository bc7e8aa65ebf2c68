// A build runs its agent as a script with cached code. Nobody should be able to tell, but by the time.

import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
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

test('every kind of import means what it did in the module', async () => {
  const plugin = join(scratchFolder(), 'plugin.mjs')
  writeFileSync(plugin, "export const word = await 'plugged'")
  const agent = await built({
    'late.ts': "import { EOL } from 'os'\nconsole.log('late')\nexport const eol = EOL",
    'main.ts': `
      import Emitter, { once } from 'node:events'
      import * as path from 'path'
      import { readFile } from 'node:fs/promises'
      import { rgPath } from '@vscode/ripgrep'
      import * as ripgrep from '@vscode/ripgrep'
      export const text = /é🙂/.source + ' import.meta import(x)'
      console.log(text, typeof new Emitter().on, once === Emitter.once, path.basename('a/b'))
      console.log((await readFile(rgPath)).length > 0, ripgrep.rgPath === rgPath)
      console.log((await import(process.argv[2])).word, import.meta.filename)
      console.log((await import('./late.ts')).eol.length, (await import('node:path')).sep)`,
  })

  const { stdout, stderr } = agent.run(plugin)

  expect(stderr).toBe('')
  expect(stdout.split('\n')).toEqual([
    'é🙂 import.meta import(x) function true b',
    'true true',
    `plugged ${agent.command}`,
    'late',
    '1 /',
    '',
  ])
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

test('a cache that was cut short is replaced', async () => {
  const agent = await built({ 'main.ts': REQUESTING })
  agent.run()
  const [cache] = agent.caches()
  const whole = readFileSync(cache)
  writeFileSync(cache, whole.subarray(0, whole.length >> 1))

  expect(agent.run().stdout).toBe('first\n')
  expect(statSync(cache).size).toBeGreaterThan(whole.length >> 1)
})

test('the cache of another script of the same length is not run', async () => {
  const agent = await built({ 'main.ts': REQUESTING })
  agent.run()

  writeFileSync(agent.script, readFileSync(agent.script, 'utf8').replace('"first"', '"other"'))

  expect(agent.run().stdout).toBe('other\n')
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
