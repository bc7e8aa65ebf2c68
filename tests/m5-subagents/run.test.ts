// m5.1: a subagent is the loop again, with a history of its own.
import { z } from 'zod'
import {
  call,
  core,
  expect,
  field,
  httpError,
  lastResult,
  project,
  promptOf,
  secret,
  systemOf,
  task,
  together,
  transcriptOf,
} from '../support/index.ts'
import { delegate, QUESTION, reportIn } from './delegate.ts'
import { internal, thrownBy } from './direct.ts'
import { assistant, type Message, toolUse } from './messages.ts'

const read = (path: string) => call('read_file', { path })

type Emit = (event: object) => void
const NOTICE = { type: 'notice', text: 'Trying again.' }

/** Runs `runSubagent` with a `conclusion` of our own, so that m5.2 and m5.3 play no part. */
async function runAlone(replyTo: (index: number) => object, verdict = () => 'The verdict.') {
  const offered: string[][] = []
  const ran: { name: string; ctx: object }[] = []
  const events: object[] = []
  const concluded: { stop: string; messages: Message[] }[] = []
  const tool = (name: string) => ({
    name,
    description: name,
    risk: 'read',
    schema: z.object({}),
    execute: async (_: object, ctx: object) => `${ran.push({ name, ctx })}`,
  })
  const parent = {
    system: 'You look things up.',
    tools: () => [tool('handed'), tool('withheld')],
    emit: (event: object) => events.push(event),
    async ask({ setup }: { setup: { tools?: { name: string }[] } }, _: AbortSignal, emit: Emit) {
      offered.push(setup.tools?.map(({ name }) => name) ?? [])
      expect(offered.length, 'the subagent should stop at MAX_SUBAGENT_TURNS').toBeLessThan(21)
      emit(NOTICE)
      emit({ type: 'text', text: 'Hm.' })
      return replyTo(offered.length - 1)
    },
  }
  const conclusion = (stop: string, messages: Message[]) => {
    concluded.push({ stop, messages })
    return verdict()
  }
  const ctx = { cwd: '/project', signal: new AbortController().signal, canRead: () => false }
  type RunSubagent = (...args: unknown[]) => Promise<string>
  const runSubagent = await internal<RunSubagent>('tools/task.ts', 'runSubagent', { conclusion })
  const report = await runSubagent(QUESTION, [tool('handed')], parent, ctx)
  return { report, offered, ran, events, concluded, ctx }
}

const calling = (...names: string[]) => ({
  ...assistant(...names.map((name) => toolUse(secret(), {}, name))),
  stop_reason: 'tool_use',
})
const ending = (stop_reason: string) => ({ ...assistant('In config.'), stop_reason })

task('m5.1', () => {
  core('a subagent reads a file, and its answer comes back to the parent', async () => {
    const port = secret('port')
    const app = project({ 'config.txt': port })

    const run = await app.ask('Which port do we use?', [
      delegate(),
      read('config.txt'),
      (request) => `It is ${lastResult(request).text}`,
      'Found it.',
    ])

    expect(reportIn(run).text, "task's result should be the subagent's answer").toContain(port)
    expect(reportIn(run).isError, 'an answer is no error').toBe(false)
  })

  core('a subagent starts from its question alone, under a prompt of its own', async () => {
    const aside = secret()
    const rule = secret('rule')
    const app = project({ 'AGENT.md': rule })

    const question = `${QUESTION}\n${'Look everywhere. '.repeat(400)}Name the line.`

    const run = await app.ask(`Find the port. ${aside}`, [delegate(question), 'Here.', 'Done.'])

    const [parent, child] = run.requests
    expect(child.messages, "the subagent's history should be one message").toHaveLength(1)
    expect(promptOf(child).includes(question), 'its message should hold all of `prompt`').toBe(true)
    expect(JSON.stringify(child), "it should not see the parent's history").not.toContain(aside)
    expect(systemOf(child), 'the subagent should have its own system prompt').not.toBe(
      systemOf(parent),
    )
    expect(
      systemOf(child),
      'its system prompt should be parent.system, which holds AGENT.md',
    ).toContain(rule)
  })

  core('what a subagent reads and mutters never reaches the parent', async () => {
    const [contents, remark] = [secret('contents'), secret('remark')]
    const app = project({ 'big.log': contents })

    const run = await app.ask('Find the port.', [
      delegate(),
      together(remark, read('big.log')),
      'It is not in the log.',
      'Done.',
    ])

    expect(transcriptOf(run.requests[2]), 'the subagent should see the file').toContain(contents)
    const parentSees = JSON.stringify(run.lastRequest)
    expect(parentSees, "the file should stay out of the parent's context").not.toContain(contents)
    expect(parentSees, 'only its final answer should reach the parent').not.toContain(remark)
  })

  core('a second subagent knows nothing of the first', async () => {
    const first = secret()

    const run = await project().ask('Two things.', [
      together(delegate(`Find ${first}`), delegate('Find the other')),
      'One.',
      'Two.',
      'Done.',
    ])

    expect(
      transcriptOf(run.requests[2]),
      'each subagent should start with a new history',
    ).not.toContain(first)
  })

  core("a subagent's calls are shown indented, and its words are not the answer", async () => {
    const finding = secret()
    const app = project({ 'config.txt': '80' })

    const run = await app.ask('Find the port.', [delegate(), read('config.txt'), finding, 'Done.'])

    expect(run.stderr, 'its calls should arrive in subagent events').toMatch(/^ {4}. read_file/m)
    expect(run.stdout, "only the parent's words belong on stdout").not.toContain(finding)
  })

  core('a subagent is offered only the tools that it is handed, and can run no other', async () => {
    const replies = [calling('handed', 'withheld'), ending('end_turn')]

    const { offered, ran, ctx } = await runAlone((index) => replies[index])

    expect(offered[0], 'the subagent should be offered `tools`, and no others').toEqual(['handed'])
    expect(
      ran.map(({ name }) => name),
      'only a tool in `tools` should run',
    ).toEqual(['handed'])
    expect(ran[0].ctx, 'the tool should run with all of `ctx`').toMatchObject(ctx)
  })

  core('every kind of event reaches the parent, inside a subagent event', async () => {
    const replies = [calling('handed'), ending('end_turn')]

    const { events } = await runAlone((index) => replies[index])

    const types = ['notice', 'text', 'call', 'result', 'notice', 'text']
    expect(events, 'each event should be wrapped and passed to parent.emit').toMatchObject(
      types.map((type) => ({ type: 'subagent', event: { type } })),
    )
  })

  core('the result is whatever conclusion makes of the run', async () => {
    const stops = { end_turn: 'done', max_tokens: 'cut_off', refusal: 'refused' }
    for (const [reason, stop] of Object.entries(stops)) {
      const replies = [calling('handed'), ending(reason)]

      const { report, concluded } = await runAlone((index) => replies[index])

      expect(report, "runSubagent should return conclusion's result as it is").toBe('The verdict.')
      expect(concluded[0].stop, 'conclusion should get the stop that runAgent returned').toBe(stop)
      expect(
        concluded[0].messages.length,
        'conclusion should get the messages as they are after the run',
      ).toBe(stop === 'refused' ? 3 : 4)
    }
    const noVerdict = () => {
      throw new Error('No conclusion.')
    }
    const error = await thrownBy(() => runAlone(() => ending('end_turn'), noVerdict))
    expect(error, 'an error from conclusion should not be caught').toContain('No conclusion.')
  })

  core('a subagent that never finishes is stopped after 20 requests', async () => {
    const { offered, concluded } = await runAlone(() => calling('handed'))

    expect(offered.length, 'the turn limit should be MAX_SUBAGENT_TURNS').toBe(20)
    expect(concluded[0]?.stop, 'conclusion should hear of the turn limit').toBe('max_turns')
  })

  core("a subagent's requests count toward /cost", async () => {
    const run = await project().pipe(['Find the port.', '/cost'], [delegate(), 'Here.', 'Done.'])

    expect(run.stdout, "the subagent should use the parent's ask").toMatch(/Requests: +3\b/)
  })

  field('Ctrl-C stops a subagent that is waiting for its reply', async () => {
    const interrupted = () => {
      run.interrupt()
      return read('a.txt')
    }
    const run = await project({ 'a.txt': 'a' }).open([delegate(), interrupted, 'Hello.'])

    await run.send('Find the port.')

    expect(run.requests, 'the subagent should stop on ctx.signal').toHaveLength(2)
    expect(await run.send('Hi'), 'the conversation should go on').toContain('Hello.')
    expect(reportIn(run).isError, 'the task call should be closed as an error').toBe(true)
  })

  field('a deny rule holds for a subagent, in yolo mode too', async () => {
    const word = secret()
    const settings = { permissions: { deny: ['read(notes/**)'] } }
    const app = project({ 'notes/a.txt': word }, { home: { '.agent/settings.json': settings } })

    const run = await app.ask('Read my notes.', [delegate(), read('notes/a.txt'), 'No.', 'No.'])

    expect(lastResult(run.requests[2]).isError, 'the read should be denied').toBe(true)
    expect(JSON.stringify(run.requests), 'no request should hold the file').not.toContain(word)
  })

  field('--max-cost stops a subagent and its parent', async () => {
    const costly = { ...read('a.txt'), usage: { output_tokens: 1_000_000 } }

    const run = await project({ 'a.txt': 'a' }).ask('Find the port.', [delegate(), costly], {
      args: ['--max-cost', '1'],
    })

    expect(run.stderr, 'the user should be told why').toContain('--max-cost')
    expect(run.exitCode, 'the turn should fail').not.toBe(0)
  })

  field('a subagent must ask before it reads outside the folder', async () => {
    const app = project({}, { home: { 'diary.txt': 'private' } })
    const script = [delegate(), read(app.home.path('diary.txt')), 'No.', 'No.']

    const run = await app.pipe(['Look around.', 'n that is my diary'], script, { mode: 'default' })

    expect(lastResult(run.requests[2]).text, 'it should hear the reason').toContain('my diary')
  })

  field("a subagent's failed request fails the call, and not the turn", async () => {
    const script = [delegate(), httpError(400, 'Bad luck'), 'I will look myself.']

    const run = await project().ask('Find the port.', script)

    expect(reportIn(run).isError, 'the parent should get an error').toBe(true)
    expect(reportIn(run).text, 'the error should give the cause').toContain('Bad luck')
    expect(run.exitCode, 'the parent should finish').toBe(0)
  })
})
