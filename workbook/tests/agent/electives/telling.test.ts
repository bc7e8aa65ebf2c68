// What the model is told in a day's work: long output, git, near misses, folder rules and repeats.
import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { call, systemOf, transcriptOf } from '../../../../tests/support/index.ts'
import { solution } from '../solution.ts'

const agent = (files = {}) => solution('electives', files)
const read = (path: string) => call('read_file', { path })

function repository(files = {}) {
  const app = agent(files)
  const env = { PATH: process.env.PATH, HOME: app.home.dir }
  const git = (...args: string[]) => execFileSync('git', args, { cwd: app.dir, env })
  git('init', '--quiet')
  git('checkout', '--quiet', '-b', 'topic')
  return { app, git }
}

test('the middle of a long output is kept, and a longer one still ends with its exit code', async () => {
  const [long, longer] = await agent().useAll([
    call('bash', { command: 'seq 5000' }),
    call('bash', { command: 'seq 50000; exit 3' }),
  ])
  expect(long.text.split('\n')).toHaveLength(5000)
  expect(longer.text).toMatch(/characters cut.*\n50000\n\[Exit code 3\.\]$/s)
})

test('the system prompt has the branch, the changed files that may be read, and the rules', async () => {
  const { app } = repository({ 'new.js': '', 'secret.txt': '' })
  app.home.write('.agent/settings.json', { permissions: { deny: ['read(secret.txt)'] } })

  const system = systemOf((await app.ask('Hi.', ['OK.'])).lastRequest)

  expect(system).toMatch(/only when the user asks.*## .*topic\n\?\? new.js\n\(and 1 more\)/s)
  expect(system).not.toContain('secret.txt')
})

test("finding the status runs no program that an untrusted repository's config names", async () => {
  const { app, git } = repository({ 'a.txt': 'one', '.gitattributes': '* filter=odd' })
  git('add', '.')
  app.write('a.txt', 'two')
  git('config', 'core.fsmonitor', 'touch ran')
  await app.ask('Hi.', ['OK.'])
  git('config', 'filter.odd.clean', 'touch ran')

  const run = await app.ask('Hi.', ['OK.'])

  expect(app.exists('ran')).toBe(false)
  expect(systemOf(run.lastRequest)).toContain('## topic')
})

test('a failed edit shows the nearest text, but only if there is some and the text is missing', async () => {
  const app = agent({ 'a.js': 'let a\r\nif (ready) {\r\n\tstart(a, "now")\r\n}\r\nlet b\r\n' })
  const edit = (old_str: string) => call('edit_file', { path: 'a.js', old_str, new_str: 'x' })

  const [near, far, twice] = await app.useAll(
    ["if (ready) {\n  start(a, 'now')", 'nothing of the kind', 'let'].map(edit),
  )

  expect(near.text).toMatch(/:\n2\tif \(ready\) \{\n3\t\tstart\(a, "now"\)$/)
  expect(far.text + twice.text).not.toContain('nearest')
})

test("a folder's instructions arrive once, with the first file that is read there", async () => {
  const app = agent({
    'AGENT.md': 'TOP',
    'web/AGENT.md': 'WEB @../AGENT.md @style.md',
    'web/style.md': 'STYLE',
    'web/ui/CLAUDE.md': 'UI',
    'web/ui/a.js': '',
    'web/b.js': '',
    'api/AGENT.md': 'API',
    'node_modules/x/AGENT.md': 'STRANGER',
    'node_modules/x/a.js': '',
    'leak/a.js': '',
  })
  app.home.write('key', 'PRIVATE')
  app.link('leak/AGENT.md', app.home.path('key'))
  const paths = ['api/none.txt', 'web/ui/a.js', 'web/b.js', 'node_modules/x/a.js', 'leak/a.js']

  const run = await app.ask('Go.', [...paths.map(read), 'Done.'])

  const told = (at: number) =>
    transcriptOf(run.requests[at]).match(/\b(TOP|WEB|STYLE|UI|API|STRANGER|PRIVATE)\b/g)
  expect([told(1), told(2), told(5)]).toEqual([
    null,
    ['WEB', 'STYLE', 'UI'],
    ['WEB', 'STYLE', 'UI'],
  ])
})

test("a folder's instructions outlast compaction", async () => {
  const app = agent({ 'web/AGENT.md': 'Use tabs.', 'web/a.js': 'x\n'.repeat(900) })
  const script = [read('web/a.js'), 'word '.repeat(600), 'Two.', 'A summary.', 'Three.']

  const run = await app.pipe(['One.', 'Two.', '/compact', 'Three.'], script)

  expect(transcriptOf(run.lastRequest)).toMatch(/A summary\..*Use tabs\./s)
})

test('the model is told of a call that keeps giving the same result, and of no other', async () => {
  const app = agent({ 'a.txt': 'same' })
  const count = call('bash', { command: 'echo >> n; wc -l < n' })

  const results = await app.useAll([0, 1, 2].flatMap(() => [read('a.txt'), count]))

  const told = results.map(({ text }) => text.includes('same call 3 times'))
  expect(told).toEqual([false, false, false, false, true, false])
})
