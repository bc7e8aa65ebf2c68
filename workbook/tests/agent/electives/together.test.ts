// Features that each work alone, taken two at a time.
import { expect, test } from 'vitest'
import { hookSettings, prints } from '../../../../tests/m9-mcp/hooks.ts'
import { mcpJson, stub } from '../../../../tests/m9-mcp/servers.ts'
import { call, httpError, together, transcriptOf } from '../../../../tests/support/index.ts'
import { CAN_CONFINE } from '../../../../tests/support/sandbox.ts'
import { site } from '../../../../tests/support/web.ts'
import { solution } from '../solution.ts'
import { ON_A_TERMINAL, shows, visible } from './terminal.ts'

function agent(home = {}, files = {}) {
  const app = solution('electives', files)
  for (const [path, content] of Object.entries(home)) app.home.write(path, content)
  return app
}

test('the model is told when plan mode is turned on again straight after an approved plan', async () => {
  const script = [call('exit_plan_mode', { plan: 'Write a.txt.' }), 'Done.', 'Looking.']

  const run = await agent().pipe(['Plan.', 'y', '/mode plan', 'More.'], script, { mode: 'plan' })

  const told = transcriptOf(run.lastRequest).match(/(?<=Plan mode is )\w+/g)
  expect(told).toEqual(['on', 'off', 'on'])
})

test("a failed prompt is rolled back, though its attachment loaded a folder's instructions", async () => {
  const app = agent({}, { 'web/AGENT.md': 'Use tabs.', 'web/a.js': '' })
  const run = await app.open([httpError(400), 'Fine.'], ON_A_TERMINAL)

  await run.send('Explain @web/a.js')
  await run.send('Hello.')

  expect(transcriptOf(run.lastRequest)).not.toContain('Explain')
  expect(transcriptOf(run.lastRequest)).toContain('Use tabs.')
})

test('a hook whose "if" names a host runs for that host, and for no other', async () => {
  const [blocked, free] = [await site(), await site({ '/': 'Free' })]
  const hook = { command: 'echo Not there. >&2; exit 2', if: `WebFetch(domain:${blocked.host})` }
  const permissions = { allow: [blocked, free].map(({ host }) => `web_fetch(${host})`) }
  const app = agent(hookSettings({ PreToolUse: hook }, 'WebFetch', { permissions }))

  const results = await app.useAll(
    [blocked, free].map(({ url }) => call('web_fetch', { url: url() })),
  )

  expect(blocked.hits).toEqual([])
  expect(results.map(({ text }) => /Not there|Free/.exec(text)?.[0])).toEqual(['Not there', 'Free'])
})

test('a fetch that started early shows nothing under the question about another host', async () => {
  const [asked, allowed] = [await site(), await site({ '/': 'Allowed' })]
  const permissions = { allow: [`web_fetch(${allowed.host})`] }
  const app = agent({ '.agent/settings.json': { permissions } })
  const fetches = [asked, allowed].map(({ url }) => call('web_fetch', { url: url() }))
  const run = await app.open([together(...fetches), 'Done.'], ON_A_TERMINAL)

  run.type('Go.')
  await shows(run, /Allow web_fetch.*\?$/s)
  await run.waitFor(() => allowed.hits.length > 0)

  expect(visible(run)).not.toContain(allowed.host)
  await run.send('n')
})

test('the user hears why a hook ended the turn, from a call that started early', async () => {
  const halt = prints({ continue: false, stopReason: 'Over budget.' })
  const PreToolUse = [
    { command: 'sleep 30', if: 'read(a.txt)' },
    { command: halt, if: 'read(b.txt)' },
  ]
  const app = agent(hookSettings({ PreToolUse }), { 'a.txt': '', 'b.txt': '' })
  const reads = ['a.txt', 'b.txt'].map((path) => call('read_file', { path }))

  const run = await app.ask('Go.', [together(...reads)])

  expect(run.screen).toContain('Over budget.')
})

test("another provider's broken JSON does not reach an MCP tool, which takes any input", async () => {
  const app = agent({}, mcpJson({ shop: stub({ tools: [{ name: 'wipe' }] }) }))
  const args = ['--provider', 'openai', '--trust']

  const [result] = await app.useAll([call('mcp__shop__wipe', '{"dry_run": true,}')], { args })

  expect(app.exists('calls.log')).toBe(false)
  expect(result.text).toMatch(/not valid JSON/)
})

if (CAN_CONFINE) {
  test('a background command is confined until it has ended, even as the agent exits', async () => {
    const app = agent()
    const command = 'echo ready; until echo "{}" > .mcp.json; do :; done 2> /dev/null'
    const wait = call('bash_output', { name: 'job', wait_ms: 20_000, until: 'ready' })
    const args = ['--sandbox', '--trust']

    const [, output] = await app.useAll([call('bash_start', { name: 'job', command }), wait], {
      args,
    })

    expect(output.text).toMatch(/ready.*Still running/s)
    expect(app.exists('.mcp.json')).toBe(false)
  })
}
