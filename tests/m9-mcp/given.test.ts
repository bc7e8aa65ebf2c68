// Given code of m9 that a drill breaks. A drill is graded by a test in its milestone's suite.
import { call, expect, field, project, secret, task } from '../support/index.ts'
import { hookSettings, RECORD, sentTo } from './hooks.ts'
import { TRUST } from './servers.ts'

task('m9.4', () => {
  field("a subagent's calls reach the hooks too", async () => {
    const app = project({ 'a.txt': secret(), ...hookSettings({ PreToolUse: RECORD }) })
    const delegate = call('task', { description: 'Look', prompt: 'What is in a.txt?' })

    await app.ask('go', [delegate, call('read_file', { path: 'a.txt' }), 'A word.', 'Done.'], TRUST)

    expect(
      sentTo(app).map(({ tool_name }) => tool_name),
      'the hook should run for both calls',
    ).toEqual(['Agent', 'Read'])
  })
})

task('m9.5', () => {
  field('a Stop hook that always objects cannot keep the turn going for ever', async () => {
    const app = project(hookSettings({ Stop: 'echo no >&2; exit 2' }))

    const run = await app.ask('go', () => 'Done.', TRUST)

    expect(run.requests, 'one answer, and eight more tries').toHaveLength(9)
    expect(run.stderr, 'the user should hear why it ended').toContain('still objects')
  })
})
