// e7's given code, and the sandbox together with the other electives.
import { expect, test } from 'vitest'
import { z } from 'zod'
import { whereItRuns } from '../../../../solutions/electives/features/sandbox/commands.ts'
import { call } from '../../../../tests/support/index.ts'
import { CAN_CONFINE } from '../../../../tests/support/sandbox.ts'
import { solution } from '../solution.ts'

const YOLO = { args: ['--sandbox'] }
const DEFAULT = { ...YOLO, mode: 'default' }

test('a command counts as confined only if it is the one that would be rewritten', () => {
  const schema = z.object({ command: z.string() })
  const where = (tool) => whereItRuns({ risk: 'execute', schema, ...tool }, { command: 'ls' })
  expect(where({ effects: () => [{ shell: 'ls' }] })).toBe('inside')
  expect(where({ effects: () => [{ shell: 'make' }] })).toBe('outside')
  expect(where({ effects: () => [{ shell: 'ls' }], schema: z.object({}) })).toBe('outside')
  expect(where({ jsonSchema: {} })).toBeUndefined()
})

if (CAN_CONFINE) {
  test('a background command is confined and unasked, and is asked about to run outside', async () => {
    const app = solution('electives')
    const start = (name, more) =>
      call('bash_start', { name, command: `touch ${name} "$HOME/${name}"`, ...more })
    const wait = call('bash_output', { name: 'in', wait_ms: 30_000 })
    const calls = [start('in'), wait, start('out', { unsandboxed: true })]
    const [, output, outside] = await app.useAll(calls, DEFAULT)
    expect([app.exists('in'), app.home.exists('in')]).toEqual([true, false])
    expect(output.text).toMatch(/Read-only file system/)
    expect(outside.text).toMatch(/refused/)
  })

  test('plan mode denies a confined write, and a read is asked about to run outside', async () => {
    const app = solution('electives')
    const planning = { args: ['--sandbox', '--mode', 'plan'] }
    expect((await app.use('bash', { command: 'touch a' }, planning)).text).toMatch(/Denied/)
    const read = await app.use('bash', { command: 'ls', unsandboxed: true }, DEFAULT)
    expect(read.text).toMatch(/refused/)
  })

  test("a hook's script and a path that a rule protects cannot be changed or moved aside", async () => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'sh tools/ci/stop.sh' }] }] }
    const app = solution('electives', { 'tools/ci/stop.sh': 'true', 'dist/a.js': 'built' })
    const permissions = { deny: ['write(dist/**)', 'read(~/keys/**)'] }
    app.home.write('.agent/settings.json', { hooks, permissions })
    app.home.write('keys/id', 'hidden-words')
    const command = `for f in tools/ci/stop.sh dist/a.js; do echo x >> $f; done
      mv tools/ci tools/old; mv tools old; touch tools/ci/free; cat $HOME/keys/id`
    const { text } = await app.use('bash', { command }, YOLO)
    expect([app.read('tools/ci/stop.sh'), app.read('dist/a.js')]).toEqual(['true', 'built'])
    expect(app.exists('tools/ci/free')).toBe(true)
    expect(text).not.toContain('hidden-words')
  })

  test('no command runs while .agent is a link, which a command could replace', async () => {
    const app = solution('electives', { 'config/settings.json': '{}' })
    app.link('.agent', app.path('config'))
    const { text } = await app.use('bash', { command: 'touch ran' }, YOLO)
    expect([text, app.exists('ran')]).toEqual([expect.stringMatching(/is a link/), false])
  })
}
