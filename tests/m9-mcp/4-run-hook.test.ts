// m9.4: a hook is run, is told what is happening, and is not left running.
import { call, core, expect, field, project, secret, task, together } from '../support/index.ts'
import { hasEnded, hasStarted, withTimeout } from '../support/processes.ts'
import { hookSettings, RECORD, sentTo } from './hooks.ts'
import { TRUST } from './servers.ts'

/** Starts a child that would last for half a minute, and notes its number. */
const LINGER = 'sleep 30 & echo $! > child.pid'

task('m9.4', () => {
  core('a hook is sent the call as JSON, and the call waits for it', async () => {
    const app = project(hookSettings({ PreToolUse: `sleep 0.1; ${RECORD}` }))

    const result = await app.use('bash', { command: 'cat sent.jsonl' }, TRUST)

    expect(result.text, 'write the payload to its stdin, and wait until it exits').toContain(
      '"hook_event_name"',
    )
    expect(sentTo(app)).toMatchObject([
      {
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        tool_input: { command: 'cat sent.jsonl' },
      },
    ])
  })

  core("a hook runs in the project's folder, with the environment that it is given", async () => {
    const command = `echo "$PWD $CLAUDE_PROJECT_DIR [$ANTHROPIC_API_KEY]" > "$HOME/seen"`
    const app = project({ 'src/': '', ...hookSettings({ PostToolUse: command }) })

    await app.use('bash', { command: 'cd src' }, TRUST)

    expect(app.home.exists('seen'), 'give spawn `env`').toBe(true)
    expect(app.home.read('seen'), 'give spawn `cwd`').toBe(`${app.dir} ${app.dir} []\n`)
  })

  core('a hook is killed at its timeout, which is in seconds', async () => {
    async function attempt(ms: number) {
      const timeout = ms / 1000
      const command = `sleep ${timeout / 4}; touch early; sleep ${timeout * 2.5}; touch late`
      const app = project(hookSettings({ PreToolUse: { command, timeout } }))
      return { app, result: await app.use('bash', { command: 'echo ran' }, TRUST) }
    }

    const { app, result } = await withTimeout(
      attempt,
      ({ app }) => app.exists('early') && !app.exists('late'),
    )

    expect(app.exists('early'), 'a timeout of 2 should give the hook two seconds').toBe(true)
    expect(app.exists('late'), 'kill the hook when its time is up').toBe(false)
    expect(result.text, 'the call should go ahead').toContain('ran')
  })

  field('a hook that reads its input finds the end of it', async () => {
    const app = project(hookSettings({ PreToolUse: { command: 'cat; touch done', timeout: 3 } }))

    await app.use('bash', { command: 'true' }, TRUST)

    expect(app.exists('done'), "close the hook's stdin, or it waits for ever").toBe(true)
  })

  field('a hook need not read its input, however long', async () => {
    const app = project(hookSettings({ UserPromptSubmit: 'exec 0<&-; sleep 0.1' }))

    const run = await app.ask('word '.repeat(80_000), ['Hello.'], TRUST)

    expect(run.stdout, "ignore an error on the hook's stdin").toContain('Hello.')
  })

  field('what a hook leaves running is killed', async () => {
    const app = project(hookSettings({ PreToolUse: { command: LINGER, timeout: 8 } }))
    const started = AbortSignal.timeout(7000)

    await app.use('bash', { command: 'true' }, TRUST)

    expect(started.aborted, 'wait for the hook to exit, not for its pipes to close').toBe(false)
    expect(await hasEnded(app, 'child.pid'), 'spawn it detached, and kill its group').toBe(true)
  })

  field('Ctrl-C kills a hook and its children, and the call does not run', async () => {
    const app = project(hookSettings({ PreToolUse: { command: `${LINGER}; wait`, timeout: 8 } }))
    const run = await app.start(['-p', 'go'], [call('bash', { command: 'touch ran' })], TRUST)
    run.close().catch(() => {})
    await run.waitFor(() => hasStarted(app, 'child.pid'))

    run.interrupt()

    expect(await hasEnded(app, 'child.pid'), 'kill the group when `signal` fires').toBe(true)
    await run.exit()
    expect(app.exists('ran')).toBe(false)
  })

  field('hooks that have finished leave no error and no listener behind', async () => {
    const app = project(hookSettings({ PreToolUse: 'true' }))
    const calls = Array(11).fill(call('list_directory', { path: '.' }))
    const warnings: string[] = []
    const onWarning = ({ message }: Error) => warnings.push(message)
    process.on('warning', onWarning)

    const run = await app
      .ask('go', [together(...calls), 'Done.'], TRUST)
      .finally(() => process.off('warning', onWarning))

    expect(run.stderr, 'return the code and both streams').not.toContain('hook did not run')
    expect(warnings.join(), 'remove your abort listener when the hook ends').not.toMatch(/abort/)
  })

  field('a hook that cannot start costs only itself', async () => {
    const missing = { command: 'no-such-program', args: [] }
    const app = project(hookSettings({ PreToolUse: [missing, 'touch other'] }))

    const run = await app.ask('go', [call('bash', { command: 'touch ran' }), 'Done.'], TRUST)

    expect(run.stderr, 'let the error from `exited` through').toContain('no-such-program')
    expect([app.exists('other'), app.exists('ran')]).toEqual([true, true])
  })

  field("a subagent's calls reach the hooks too", async () => {
    const app = project({ 'a.txt': secret(), ...hookSettings({ PreToolUse: RECORD }) })
    const delegate = call('task', { description: 'Look', prompt: 'What is in a.txt?' })

    await app.ask('go', [delegate, call('read_file', { path: 'a.txt' }), 'A word.', 'Done.'], TRUST)

    expect(sentTo(app).map(({ tool_name }) => tool_name)).toEqual(['Agent', 'Read'])
  })

  field("an untrusted folder's hooks do not run, but the user's own do", async () => {
    const home = hookSettings({ UserPromptSubmit: 'touch mine' })
    const app = project(hookSettings({ UserPromptSubmit: 'touch theirs' }), { home })

    const run = await app.ask('hi', ['Hello.'])

    expect(app.exists('theirs'), 'a cloned project must not run a command').toBe(false)
    expect(app.exists('mine')).toBe(true)
    expect(run.stderr).toMatch(/not trusted.*hooks.*--trust/)
  })
})
