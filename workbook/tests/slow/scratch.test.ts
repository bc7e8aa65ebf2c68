// The from-scratch grader and `run`, on real processes.

import { spawn, spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fromLsof, processesIn } from '../../../tests/scratch/support/strays.js'
import { writeAtomic } from '../../base/files.ts'
import { linkPackages } from '../../course/starter/copy.ts'
import { saveGrade } from '../../grader/progress.ts'
import { freshWorkbook, runWb, scratchFolder } from '../cli.ts'
import { typed } from '../running.ts'
import { succeeds } from './shell.ts'

/** Passes s0.1, with no SDK and no streaming. */
const PLAIN = `const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, ANTHROPIC_MODEL } = process.env
const messages = [{ role: 'user', content: process.argv.at(-1) }]
const body = JSON.stringify({ model: ANTHROPIC_MODEL, max_tokens: 2000, messages })
const request = { method: 'POST', headers: { 'x-api-key': ANTHROPIC_API_KEY, 'anthropic-version': '2023-06-01', 'content-type': 'application/json' }, body }
const reply = await (await fetch(ANTHROPIC_BASE_URL + '/v1/messages', request)).json()
for (const { text } of reply.content) if (text) console.log(text)
`

function workbook(files = {}) {
  const root = freshWorkbook()
  const write = (path, text) => writeAtomic(join(root, 'milestones/scratch', path), text)
  for (const [path, text] of Object.entries(files)) write(path, text)
  return { root, write, wb: (words, io) => runWb(root, words, io) }
}

test("a program may import the learner's files, and sees its own paths", async () => {
  const me = workbook({
    'agent.ts': `if (import.meta.filename === process.argv[1]) await import('./lib/main.js')`,
    'lib/main.ts': `import { existsSync } from 'node:fs'
if (!existsSync(import.meta.dirname + '/main.ts')) throw new Error('Lost.')\n${PLAIN}`,
  })
  expect((await me.wb('check s0.1')).stdout).toContain('s0.1 is done')

  me.write(
    'lib/main.ts',
    `console.error('my note')\nconst a: number = 'a'\nthrow new Error('Oops')`,
  )
  const { stdout } = await me.wb('check s0.1')
  expect(stdout).toMatch(
    /s0\.1 crashed.*my note.*Oops.*scratch\/lib\/main\.ts:3.*TypeScript finds/s,
  )

  me.write('lib/main.ts', 'import "no-such-package"')
  expect((await me.wb('check s0')).stdout).toMatch(/does not compile.*lib\/main\.ts:1/s)
})

test('a command is graded, traced, run, remembered and forgotten', async () => {
  const me = workbook({ 'plain.mjs': PLAIN })
  const cmd = ['--cmd', 'node plain.mjs']
  const failed = await me.wb(['check', 's0.2', ...cmd])
  expect(failed.stdout).toContain('for s0.2: "Ask for the reply as a stream.')
  expect(failed.stderr).toContain("./wb trace s0.2 --cmd 'node plain.mjs'")
  expect((await me.wb(['trace', 's0.2', ...cmd])).stdout).toContain('1 request')
  expect((await me.wb(['run', ...cmd, '--', 'say hi'])).stdout).toBe('hi\n')

  expect((await me.wb(['check', 's0.1', ...cmd, '--remember'])).code).toBe(0)
  expect((await me.wb('check s0.1')).code).toBe(0)
  expect((await me.wb('status s0')).stdout).toMatch(/s0\.1 .* passed .*just now\n/)
  expect((await me.wb('check s0.1 --forget')).stdout).toContain('not started')
  expect((await me.wb('check s0 --cmd no-such-program')).stderr).toContain('could not be started')
})

test('a build runs first, is remembered, and never leaves a stale program to pass', async () => {
  const me = workbook({ 'main.mjs': PLAIN })
  const build = 'node --check main.mjs && mkdir -p target && cp main.mjs target/agent.mjs'
  const cmd = ['--cmd', 'node target/agent.mjs', '--build', build]
  expect((await me.wb(['run', ...cmd, '--', 'say hi'])).stdout).toBe('hi\n')
  expect((await me.wb(['check', 's0.1', ...cmd, '--remember'])).code).toBe(0)
  await me.wb('run s0 -- again')
  expect((await me.wb('status s0')).stdout, 'a build is no edit').not.toContain('stale')

  me.write('main.mjs', 'const = 1')
  const { code, stdout } = await me.wb('check s0.1')
  expect([code, stdout]).toEqual([1, expect.stringMatching(/not compile.*main\.mjs:1.*Syntax/s)])
  expect((await me.wb('run s0')).stderr).toMatch(/does not compile.*SyntaxError/s)
  expect((await me.wb(['check', 's0.1', '--dir', me.root])).stdout).toContain('not started')

  const older = { version: 1, text: 'node a', words: ['node', '/old/a.mjs'], root: '/old' }
  writeAtomic(join(me.root, 'a.mjs'), PLAIN)
  writeAtomic(join(me.root, '.workbook/command.json'), JSON.stringify(older))
  expect((await me.wb('check s0.1')).code).toBe(0)
})

test('passing a stage credits the earlier ones, and a class is graded on the track', async () => {
  const me = workbook()
  await me.wb('reset s2 --solution')
  // An earlier stage's mixed run is not repeated, so a failure there is not wiped out.
  const failure = { verdict: 'wrong', message: 'It failed.' }
  const tests = [{ task: 's0.4', tier: 'core', name: 'mixed run 1', ...failure }]
  saveGrade(me.root, { id: 's0', fingerprint: 'old', tasks: [{ id: 's0.4', ...failure, tests }] })
  expect((await me.wb('check s1')).stdout).toMatch(/Earlier stages: .* still passing.*s1 is done/s)
  expect((await me.wb('status scratch')).stdout).toMatch(/s0\.3 .* passed.*\n.*s0\.4 .* wrong/)

  const school = scratchFolder()
  cpSync(join(me.root, 'milestones/scratch'), join(school, 'first/milestones/scratch'), {
    recursive: true,
  })
  await me.wb(['init', join(school, 'handout'), '--student', '--through', 'm0'])
  linkPackages(school)
  const marks = await succeeds(school, [
    'node',
    'handout/workbook/teaching/marks.js',
    '--scratch',
    'first',
  ])
  expect(marks).toMatch(/,s0\.4,errors,flags\r\nfirst,,[\d.]+,4,4,0,passed/)
}, 300_000)

test('the learner can play the model for any file', async () => {
  const stdin = typed('read_file AGENT.md', 'Seen.')
  const words = ['run', 'docs/first-agent.ts', '--be-the-model', '--', 'Look.']
  const { code, stdout } = await workbook().wb(words, { stdin })
  expect(stdout).toMatch(/tool_result of read_file.*whole cents.*model> Seen\./s)
  expect(code).toBe(0)
})

test('nothing outlives a grader that is killed', async () => {
  const me = workbook({
    'agent.ts': `import { spawn } from 'node:child_process'
spawn('sleep', ['300'], { detached: true }).on('spawn', () => { while (true); })`,
  })
  const TMPDIR = scratchFolder()
  const wb = spawn(process.execPath, ['wb', 'check', 's0.1'], {
    cwd: me.root,
    env: { ...process.env, TMPDIR },
  })
  await expect.poll(() => processesIn(TMPDIR).map(({ name }) => name)).toContain('sleep')
  wb.kill('SIGKILL')
  await expect.poll(() => processesIn(TMPDIR)).toEqual([])
})

test.skipIf(spawnSync('lsof', ['-v']).error)('lsof finds a process by its folder too', async () => {
  const cwd = scratchFolder()
  const child = spawn('sleep', ['300'], { cwd })
  onTestFinished(() => void child.kill())
  await expect.poll(fromLsof).toContainEqual({ pid: child.pid, name: 'sleep', cwd })
})
