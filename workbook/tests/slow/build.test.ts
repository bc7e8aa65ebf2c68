// `./wb build`: the command works far from the workbook, native and lazily loaded parts included.

import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { resultsOf } from '../../fake/read.ts'
import { call, say, together } from '../../fake/replies.ts'
import { writeAtomic } from '../../files.ts'
import { freshWorkbook, ROOT, runWb, scratchFolder } from '../cli.ts'
import { learnerIn } from '../learner.ts'
import { againstFake } from './shell.ts'

test('by a link, in another project, it searches, parses and calls an MCP server', async () => {
  const [built, bin, project] = [scratchFolder(), scratchFolder(), scratchFolder()]
  expect((await runWb(ROOT, ['build', '--solution', '--out', built])).code).toBe(0)
  symlinkSync(join(built, 'mini-agent'), join(bin, 'agent'))
  const word = crypto.randomUUID()
  const server = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js')
  const files = { command: process.execPath, args: [server, project] }
  writeAtomic(join(project, '.mcp.json'), JSON.stringify({ mcpServers: { files } }))
  writeAtomic(join(project, 'a.ts'), `export const needle = '${word}'\n`)

  const calls = together(
    call('grep_search', { pattern: 'needle' }),
    call('outline', { path: 'a.ts' }),
    call('mcp__files__read_text_file', { path: join(project, 'a.ts') }),
  )
  const command = [join(bin, 'agent'), '--trust', '--mode', 'yolo', '-p', 'Look around.']
  const exchanges = await againstFake(project, command, (request) =>
    request.messages.length > 1 ? say('Done.') : calls,
  )

  const found = { isError: false, text: expect.stringContaining(word) }
  expect(resultsOf(exchanges[1].request)).toMatchObject([found, found, found])
})

test("a learner's finished m9 runs from another folder, with their own code in it", async () => {
  const [me, project] = [learnerIn(freshWorkbook()), scratchFolder()]
  me.finish('m9')
  me.edit('m9/hooks/answer.ts', (text) => text.replace('block: stderr.trim()', "block: 'Mine.'"))
  const PreToolUse = [{ hooks: [{ type: 'command', command: 'exit 2' }] }]
  writeAtomic(join(project, '.agent/settings.json'), JSON.stringify({ hooks: { PreToolUse } }))
  expect((await me.wb('build')).code).toBe(0)

  const command = [join(me.root, 'dist/my-agent/my-agent'), '--trust', '-p', 'Look around.']
  const exchanges = await againstFake(project, command, (request) =>
    request.messages.length > 1 ? say('Done.') : call('list_directory', { path: '.' }),
  )

  expect(resultsOf(exchanges[1].request)[0].text).toContain('Mine.')
})

test('a build that cannot be made says why, and harms nothing', async () => {
  const me = learnerIn(freshWorkbook())
  expect((await me.wb('build')).stderr).toContain('m0.1 is still to write')
  me.finish('m0')
  expect((await me.wb('build --out docs')).stderr).toContain('not an earlier build')
  expect((await me.wb('build')).code).toBe(0)
  const built = () => readFileSync(join(me.root, 'dist/my-agent/my-agent'), 'utf8')
  const before = built()

  me.edit('m0/app.ts', (text) => `${text}const = 1\n`)
  expect((await me.wb('build')).stderr).toMatch(/m0-repl\/app.ts:\d+ does not compile/)
  expect(built()).toBe(before)
  expect(readdirSync(join(me.root, 'dist'))).toEqual(['my-agent'])
})
