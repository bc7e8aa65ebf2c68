// m2.2: the model can run a command, and learns truly how it went.
import { setTimeout as sleep } from 'node:timers/promises'
import { agentHas, call, core, expect, field, project, secret, task } from '../support/index.ts'
import { hasEnded, hasStarted, soon, withTimeout } from '../support/processes.ts'
import { ALONE, runTool, timers } from './shell.ts'

/** Adds to the file `pulse` for as long as it lives. It gives up by itself in five seconds or so. */
const PULSE = 'for i in {1..100}; do echo >> pulse; sleep 0.05; done; touch finished'
const ONCE_IT_BEATS = 'until [ -e pulse ]; do sleep 0.01; done'
/** Notes its number, and gives up by itself in six seconds or so. */
const SLOW =
  'echo started; echo $$ > pid; for i in {1..120}; do printf .; sleep 0.05; done; touch finished'

/** Runs SLOW with a timeout that leaves it the time to start. */
function timeOut() {
  async function attempt(timeout_ms: number) {
    const app = project()
    return { app, result: await app.use('bash', { command: SLOW, timeout_ms }) }
  }
  return withTimeout(attempt, ({ app }) => hasStarted(app, 'pid'))
}

const isDead = (app: ReturnType<typeof project>) => hasEnded(app, 'pid', 200)

async function stillBeats(app: ReturnType<typeof project>) {
  const pulse = () => app.exists('pulse') && app.read('pulse')
  await sleep(50)
  const before = pulse()
  await sleep(250)
  return pulse() !== before
}

task('m2.2', () => {
  core("a command runs in bash, in the agent's folder", async () => {
    const word = secret()
    const app = project({ 'work/my notes': word })
    const command = `[[ -f "my notes" ]] && cat 'my '{notes,notes}`

    const result = await app.use('bash', { command }, { args: ['--cwd', 'work'] })

    expect(result.text, 'run bash in ctx.cwd, and collect what it prints').toContain(word + word)
    expect(result.isError, 'exit code 0 is no error').toBe(false)
  })

  core('the shell is a plain `bash -c`', async () => {
    const app = project({}, { home: { '.bash_profile': 'echo profile' } })
    const command = 'false; echo "on$UNSET"; sleep 0.05; false | true'

    const result = await app.use('bash', { command, timeout_ms: 20_000 })

    expect(result.text, 'add no flags or options, and let the command finish').toBe('on')
    expect(result.isError, "the last command's exit code is 0").toBe(false)
  })

  core('a failure brings back both streams and the exit code', async () => {
    const result = await project().use('bash', { command: 'echo said; echo cried >&2; exit 37' })

    expect(result.text, 'stdout should be in the result').toContain('said')
    expect(result.text, 'stderr should be in the result').toContain('cried')
    expect(result.text, 'the exit code should be in the result').toContain('37')
    expect(result.isError, 'any exit code but 0 is an error').toBe(true)
  })

  core('each command gets a fresh shell', async () => {
    const app = project({ 'src/': '' })

    const [, second] = await app.useAll([
      call('bash', { command: 'cd src; export LEFT=over' }),
      call('bash', { command: 'echo "[$PWD][$LEFT]"' }),
    ])

    expect(second.text, 'cd and variables should not carry over').toContain(`[${app.dir}][]`)
  })

  core("a command gets the context's environment, which has no API key", async () => {
    const colour = secret()
    const command = 'echo "[$COLOUR][$ANTHROPIC_API_KEY][$ONLY_IN_PROCESS]"'
    const env = { COLOUR: colour, ONLY_IN_PROCESS: undefined }
    process.env.ONLY_IN_PROCESS = 'leaked'

    const result = await project()
      .use('bash', { command }, { env })
      .finally(() => delete process.env.ONLY_IN_PROCESS)

    expect(result.text, 'give the shell ctx.env, and nothing of process.env').toContain(
      `[${colour}][][]`,
    )
  })

  core('a command that is killed is not called a success or a timeout', async () => {
    const endings = {
      'kill -TERM $$': 'SIGTERM',
      'kill -KILL $$': 'SIGKILL',
      'exit 124': 'code 124',
      'exit 137': 'code 137',
    }

    const results = await project().useAll(
      Object.keys(endings).map((command) => call('bash', { command })),
    )

    for (const { input, text, isError } of results) {
      const wanted = `after \`${input.command}\`, return the code or signal as it is, and not timedOut`
      expect(text, wanted).toContain(endings[input.command])
      expect(isError, wanted).toBe(true)
    }
  })

  core('a slow command is stopped, and its output so far is kept', async () => {
    const { result } = await timeOut()

    expect(result.text, 'the ending should have timedOut set').toMatch(/timed out/i)
    expect(result.text, 'what it printed first should be kept').toContain('started')
  })

  core('a command that timed out does not go on', async () => {
    const { app } = await timeOut()

    expect(app.exists('finished'), 'the timeout should kill the command').toBe(false)
    expect(await isDead(app), 'the command should be dead, not just left behind').toBe(true)
  })

  core('Ctrl-C stops a command, and the conversation goes on', async () => {
    const app = project()
    const run = await app.open([call('bash', { command: SLOW }), 'Still here.'])

    run.type('Run it')
    await run.waitFor(() => hasStarted(app, 'pid') || run.requests.length > 1)
    run.interrupt()
    await run.prompt()

    expect(app.exists('finished'), 'an abort of ctx.signal should kill the command').toBe(false)
    expect(await isDead(app), 'the command should be dead, not just left behind').toBe(true)
    expect(await run.send('Hello?'), 'the next prompt should work').toContain('Still here.')
  })

  core('a finished command leaves no timer to hold the agent open', async () => {
    const before = timers()

    const results = await project().useAll(Array(6).fill(call('bash', { command: 'true' })))

    expect(results[0].isError, '`true` should succeed').toBe(false)
    const areGone = await soon(() => timers() - before < 3, 8000)
    expect(areGone, 'clear the timer, or -p cannot exit until it fires').toBe(true)
  })

  field('a command that reads its input finds the end at once', async () => {
    // A real process whose own input stays open, so that a shell which shares it would wait too.
    const read = call('bash', { command: 'read x; echo "[$x]"', timeout_ms: 5000 })
    const run = await project().start([], [read, 'Done.'], { spawn: true })

    run.type('Run it')
    await run.waitFor('Done.')
    await run.close()

    expect(run.results[0].text, 'the shell should have no stdin to wait on').toContain('[]')
  })

  field('a background child neither stalls the call nor outlives it', async () => {
    const app = project()

    const result = await app.use('bash', { command: `(${PULSE}) & ${ONCE_IT_BEATS}; echo up` })

    expect(result.text, 'the output should be kept').toContain('up')
    expect(app.exists('finished'), 'return when the shell exits, not when its pipes do').toBe(false)
    expect(await stillBeats(app), 'what the shell left running should be killed').toBe(false)
  })

  field("a timeout kills the shell's children too", async () => {
    const app = project()

    await app.use('bash', { command: `(${PULSE}) | cat`, timeout_ms: 300 })

    expect(app.exists('finished'), 'the call should not wait for the children').toBe(false)
    expect(await stillBeats(app), 'kill the process group, not only the shell').toBe(false)
  })

  field("Ctrl-C kills the shell's children too, and is no timeout", ALONE, async () => {
    const app = project()
    const user = new AbortController()
    const command = `trap '' INT TERM; bash -c '${SLOW}' | cat`

    const running = runTool(app, command, 60_000, { signal: user.signal })
    await soon(() => hasStarted(app, 'pid'))
    user.abort()
    const { text } = await running

    expect(app.exists('finished'), 'a command can ignore any signal but SIGKILL').toBe(false)
    expect(await hasEnded(app, 'pid'), 'kill the process group, not only the shell').toBe(true)
    expect(text, 'timedOut is for the timeout alone').not.toMatch(/timed out/i)
  })

  field('a command that ignores SIGTERM still times out', async () => {
    async function attempt(timeout_ms: number) {
      const app = project()
      await app.use('bash', { command: `trap '' INT TERM; ${SLOW}`, timeout_ms })
      return app
    }

    const app = await withTimeout(attempt, (app) => hasStarted(app, 'pid'))

    expect(app.exists('finished'), 'a command can ignore any signal but SIGKILL').toBe(false)
    expect(await isDead(app), 'the command should be dead, not just left behind').toBe(true)
  })

  field('a command that fails leaves no child behind either', async () => {
    const app = project()

    await app.use('bash', { command: `trap '' TERM; sleep 9 &>/dev/null & echo $! > pid; exit 3` })

    expect(await hasEnded(app, 'pid'), 'kill the group however the shell ends').toBe(true)
  })

  field('the last of the output is waited for, and that wait is no timeout', ALONE, async () => {
    // A daemon prints once the shell has gone, and then holds the pipes past the timeout.
    const daemon = 'while kill -0 $$ 2>/dev/null; do sleep 0.01; done; echo late; sleep 1'
    let text = ''

    // A busy machine can spoil one attempt.
    for (let attempt = 0; attempt < 5 && text !== 'late'; attempt++) {
      text = (await runTool(project(), `set -m; (${daemon}) &`, 400)).text
    }

    expect(text, 'output can come after the exit, so `await drained`').toContain('late')
    expect(text, 'the shell ended in time, so timedOut should be false').toBe('late')
  })

  field('a daemon that escapes the group stalls neither the call nor the exit', async () => {
    const app = project()
    // With job control on, a background job gets a process group of its own.
    const command = `set -m; (${PULSE}) & echo $! > pid; echo up`

    const result = await app.use('bash', { command }, { spawn: true })

    expect(app.exists('finished'), 'let go of its pipes, as `drained` does').toBe(false)
    process.kill(-Number(app.read('pid')), 'SIGKILL')
    expect(result.text, 'the output should be kept').toContain('up')
  })

  field('a flood of output is cut to its start and its end', async () => {
    const command = 'echo first; yes 🙂 | head -n 1000000; echo last'
    // The electives' agent keeps more, unless it is told not to.
    const args = agentHas('electives') ? ['--max-output', '2000'] : []

    const result = await project().use('bash', { command }, { args })

    expect(result.text, 'the start should be kept').toContain('first')
    expect(result.text, 'the end should be kept: wait for the last of the output').toContain('last')
    expect(result.text.length, 'about 2,000 characters should be left').toBeLessThan(2600)
  })

  field('a character that arrives in two pieces stays whole', async () => {
    const command = "printf '\\xf0\\x9f'; sleep 0.05; printf '\\x99\\x82'"
    const result = await project().use('bash', { command: `${command}; (${command}) >&2` })
    expect(result.text, 'hand each stream to `output.collect`').toBe('🙂🙂')
  })

  field('a command leaves no listener on the signal, even if it never starts', ALONE, async () => {
    const app = project({ 'empty/': '' })

    const start = (more = {}) => runTool(app, 'false', 20_000, more)
    const missing = () => start({ env: { PATH: app.path('empty') } })
    const before = timers()
    const [ran, failed] = [await start(), await missing()]
    for (let time = 0; time < 4; time++) await Promise.all([start(), missing()])
    expect(await soon(() => timers() - before < 3), 'clear the timer on every path').toBe(true)

    expect(ran.listeners, 'remove your abort listener when the command ends').toBe(0)
    expect(failed.listeners, '`exited` can throw, and the clean-up must still happen').toBe(0)
  })

  field('a missing bash is an error result, not a crash', async () => {
    const app = project({ 'empty/': '' })

    const result = await app.use('bash', { command: 'true' }, { env: { PATH: app.path('empty') } })

    expect(result.isError, 'let the error from `exited` through').toBe(true)
    expect(result.text, 'the error should name the missing program').toContain('bash')
  })

  field('no variable is added to the environment, or taken from it', ALONE, async () => {
    const app = project()
    const env = { PATH: process.env.PATH, HOME: app.home.dir, SHLVL: '2', MY_API_KEY: 'mine' }
    const { text } = await runTool(app, 'unset PWD OLDPWD; compgen -e', 20_000, { env })
    const names = text.split('\n').filter((name: string) => !name.startsWith('_'))
    expect(names.sort(), 'give the shell ctx.env as it is').toEqual(Object.keys(env).sort())
  })
})
