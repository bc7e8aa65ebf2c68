// m2.2: the model can run a command, and learns truly how it went.
import { setTimeout as sleep } from 'node:timers/promises'
import { call, core, expect, field, project, secret, task } from '../support/index.ts'
import { hasEnded, hasStarted, soon, withTimeout } from '../support/processes.ts'

/** Adds to the file `pulse` for as long as it lives. It gives up by itself in five seconds or so. */
const PULSE = 'for i in {1..100}; do echo >> pulse; sleep 0.05; done; touch finished'
const ONCE_IT_BEATS = 'until [ -e pulse ]; do sleep 0.01; done'
/** Notes its number, and gives up by itself in six seconds or so. */
const SLOW = 'echo started; echo $$ > pid; for i in {1..60}; do sleep 0.1; done; touch finished'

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
    const app = project({ 'notes.txt': word })

    const result = await app.use('bash', { command: '[[ -f notes.txt ]] && cat {notes,notes}.txt' })

    expect(result.text, 'the result should hold what bash printed').toContain(word + word)
    expect(result.isError, 'exit code 0 is no error').toBe(false)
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
    const command = 'echo "[$COLOUR][$ANTHROPIC_API_KEY]"'

    const result = await project().use('bash', { command }, { env: { COLOUR: colour } })

    expect(result.text, 'the shell should get ctx.env').toContain(`[${colour}][]`)
  })

  core('a command that is killed is not called a success or a timeout', async () => {
    const result = await project().use('bash', { command: 'kill -TERM $$' })

    expect(result.isError).toBe(true)
    expect(result.text, 'the ending should hold the signal, and not timedOut').toContain('SIGTERM')
  })

  core('a slow command is stopped, and its output so far is kept', async () => {
    const { result } = await timeOut()

    expect(result.text, 'the ending should have timedOut set').toMatch(/timed out/i)
    expect(result.text, 'what it printed first should be kept').toContain('started')
    expect(result.isError).toBe(true)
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
    expect(await run.send('Hello?')).toContain('Still here.')
  })

  core('a finished command leaves no timer to hold the agent open', async () => {
    // These are the timers that keep a process alive. The tests have one or two of their own.
    const timers = () =>
      process.getActiveResourcesInfo().filter((each) => each === 'Timeout').length
    const before = timers()

    const results = await project().useAll(Array(6).fill(call('bash', { command: 'true' })))

    expect(results[0].isError).toBe(false)
    const areGone = await soon(() => timers() - before < 3, 8000)
    expect(areGone, 'clear the timer, or -p cannot exit until it fires').toBe(true)
  })

  field('a command that reads its input finds the end at once', async () => {
    const result = await project().use('bash', { command: 'read x; echo end', timeout_ms: 5000 })

    expect(result.text, 'the shell should have no stdin to wait on').toContain('end')
  })

  field('a background child neither stalls the call nor outlives it', async () => {
    const app = project()

    const result = await app.use('bash', { command: `(${PULSE}) & ${ONCE_IT_BEATS}; echo up` })

    expect(result.text).toContain('up')
    expect(app.exists('finished'), 'return when the shell exits, not when its pipes do').toBe(false)
    expect(await stillBeats(app), 'what the shell left running should be killed').toBe(false)
  })

  field("a timeout kills the shell's children too", async () => {
    const app = project()

    await app.use('bash', { command: `(${PULSE}) | cat`, timeout_ms: 300 })

    expect(app.exists('finished'), 'the call should not wait for the children').toBe(false)
    expect(await stillBeats(app), 'kill the process group, not only the shell').toBe(false)
  })

  field('a daemon that escapes the group stalls neither the call nor the exit', async () => {
    const app = project()
    // With job control on, a background job gets a process group of its own.
    const command = `set -m; (${PULSE}) & echo $! > pid; echo up`

    const result = await app.use('bash', { command }, { spawn: true })

    expect(app.exists('finished'), 'let go of its pipes, as `drained` does').toBe(false)
    process.kill(-Number(app.read('pid')), 'SIGKILL')
    expect(result.text).toContain('up')
  })

  field('a flood of output is cut to its start and its end', async () => {
    const command = 'echo first; yes 🙂 | head -n 1000000; echo last'

    const result = await project().use('bash', { command })

    expect(result.text, 'the start should be kept').toContain('first')
    expect(result.text, 'the end should be kept: wait for the last of the output').toContain('last')
    expect(result.text.length, 'about 2,000 characters should be left').toBeLessThan(2600)
  })

  field('many commands in one turn leave no listeners behind', async () => {
    const warnings: string[] = []
    const onWarning = ({ message }: Error) => warnings.push(message)
    process.on('warning', onWarning)

    await project()
      .useAll(Array(11).fill(call('bash', { command: 'true' })))
      .finally(() => process.off('warning', onWarning))

    expect(warnings.join(), 'remove your abort listener when the command ends').not.toMatch(/abort/)
  })

  field('a missing bash is an error result, not a crash', async () => {
    const app = project({ 'empty/': '' })

    const result = await app.use('bash', { command: 'true' }, { env: { PATH: app.path('empty') } })

    expect(result.isError).toBe(true)
    expect(result.text, 'the error should name the missing program').toContain('bash')
  })
})
