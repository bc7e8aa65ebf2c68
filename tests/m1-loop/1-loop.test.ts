// m1.1: ask, act, append, and ask again. These use only list_directory, which is given.

import {
  blocksOf,
  call,
  core,
  cutOff,
  dialogueOf,
  expect,
  field,
  httpError,
  lastResult,
  project,
  resultsOf,
  say,
  secret,
  stop,
  task,
  together,
  transcriptOf,
} from '../support/index.ts'
import { loop, reply, use, words } from './loop.ts'

const list = (path: string, id?: string) => call('list_directory', { path }, id)

const idsIn = (message) => message?.content.map(({ tool_use_id }) => tool_use_id)

task('m1.1', () => {
  core('a round adds the reply, then one message with all its results', async () => {
    const calls = reply('tool_use', words, use('a'), use('b'))

    const { added } = await loop([calls, reply('end_turn', words)])

    const results = added.filter(({ role }) => role === 'user')
    const blocks = added.flatMap(({ content }) => content)
    const mistakes = {
      'a promise is in the history in place of a result, so `await` each `answer`': blocks.some(
        (block) => block instanceof Promise,
      ),
      'each result went in a message of its own, but they belong together in one user message':
        results.length > 1,
      'no results were appended. Is an `await` missing?': results.length === 0,
      'the reply must be in the history before its results': added[0]?.role !== 'assistant',
    }
    for (const [mistake, wasMade] of Object.entries(mistakes)) expect(wasMade, mistake).toBe(false)
    expect(idsIn(results[0]), 'wanted one result for each call, in order').toEqual(['a', 'b'])
  })

  core('a reply with no calls ends the turn, and is remembered', async () => {
    const run = await project().pipe(['one', 'two'], ['1', '2'])

    expect(dialogueOf(run.lastRequest), 'wanted one request a prompt, and its reply kept').toEqual([
      'user: one',
      'assistant: 1',
      'user: two',
    ])
  })

  core('a call is run, and the model is told the result', async () => {
    const name = secret('file')
    const app = project({ [name]: '' })

    const run = await app.ask('What is here?', [
      list('.'),
      (request) => `I see: ${lastResult(request).text}`,
    ])

    expect(run.stdout, "the model's answer should come from the result").toContain(name)
    expect(run.stderr, 'the call should be shown, which `answer` does').toContain('list_directory')
    expect(run.exitCode, "the turn should end as 'done'").toBe(0)
  })

  core('the loop goes on for as long as the model makes calls', async () => {
    const [first, second, prize] = [secret('door'), secret('door'), secret('prize')]
    const app = project({ [`${first}/${second}/${prize}`]: '' })

    const run = await app.ask('Find the prize.', (request) => {
      const results = resultsOf(request)
      if (results.length === 3) return `Found ${results[2].text}`
      const doors = results.map(({ text }) => text.match(/door_\w+/g)?.at(-1))
      return list(['.', ...doors].join('/'))
    })

    expect(run.stdout, 'the model needs three calls, each built on the last').toContain(prize)
  })

  core('the calls of one reply run in turn, and are answered in one message', async () => {
    const app = project({ 'a/apple': '', 'b/banana': '' })

    const run = await app.ask('Look in both.', [
      together('Looking.', list('a', 'first'), list('b', 'second')),
      'Fruit.',
    ])

    expect(run.lastRequest.messages.slice(1), 'wanted the reply, then its results').toMatchObject([
      {
        role: 'assistant',
        content: [{ type: 'thinking' }, { text: 'Looking.' }, { id: 'first' }, { id: 'second' }],
      },
      { role: 'user', content: [{ tool_use_id: 'first' }, { tool_use_id: 'second' }] },
    ])
    expect(run.stderr, 'each call should finish before the next starts').toMatch(
      /apple.*list_directory.*banana/s,
    )
  })

  core('a model that never stops is stopped after maxTurns requests', async () => {
    const run = await project().ask('Go.', () => list('.'), { args: ['--max-turns', '3'] })

    expect(run.requests, '--max-turns 3 allows three requests').toHaveLength(3)
    expect(run.stderr, "the turn should end as 'max_turns'").toContain('--max-turns')
  })

  core('the conversation can go on after the turn limit', async () => {
    const args = ['--max-turns', '1']

    const run = await project().pipe(['Go.', 'Go on.'], [list('.'), 'Done.'], { args })

    expect(run.results, "the last reply's call should run too").toMatchObject([{ isError: false }])
    expect(run.stderr.match(/--max-turns/g), 'only the first turn hit the limit').toHaveLength(1)
  })

  core('maxTurns counts requests, and starts again with each prompt', async () => {
    const args = ['--max-turns', '2']
    const turn = [together(list('.'), list('.'), list('.')), 'Done.']

    const run = await project().pipe(['Go.', 'Again.'], [...turn, ...turn], { args })

    expect(run.stderr, 'each prompt took two requests, which is allowed').not.toContain(
      '--max-turns',
    )
  })

  core('every call is run, though there are many, they repeat and they fail', async () => {
    const ids = Array.from({ length: 40 }, (_, at) => `call${at}`)
    const rounds = ids.map((id) => reply('tool_use', use(`${id}_again`)))
    const replies = [reply('tool_use', ...ids.map(use), words), ...rounds, reply('end_turn', words)]

    const { ran, stop, added } = await loop(replies, { maxTurns: 50, failing: true })

    expect(ran.slice(0, 40), 'run every call of a reply, once each, in order').toEqual(ids)
    expect(idsIn(added[1]), 'an error is a result like any other').toEqual(ids)
    expect(stop, 'only the model or maxTurns should end the loop').toBe('done')
  })

  core('a reply with no calls returns `stopOf(reply)`, in any round', async () => {
    const endings = [
      ['done', reply('end_turn')],
      ['done', reply('stop_sequence', words)],
      ['cut_off', reply('model_context_window_exceeded', words)],
    ]
    for (const [wanted, last] of endings) {
      const { stop } = await loop([reply('tool_use', use('a')), last])

      expect(stop, `wanted \`stopOf(reply)\` for a last reply of ${last.stop_reason}`).toBe(wanted)
    }
  })

  core('the last reply is kept with all its blocks, even if it was cut off', async () => {
    const blocks = [{ type: 'thinking', thinking: '', signature: 'signed' }, words, words]
    for (const reason of ['end_turn', 'max_tokens']) {
      const { added } = await loop([reply(reason, ...blocks)])

      expect(added, `append the whole reply after ${reason}`).toEqual([
        { role: 'assistant', content: blocks },
      ])
    }
  })

  core('the calls of a cut-off reply are answered, and the loop goes on', async () => {
    const { added, stop } = await loop([reply('max_tokens', use('a'), words), reply('end_turn')])

    expect(idsIn(added[1]), 'a call needs its result, however the reply ended').toEqual(['a'])
    expect(stop, 'ask again, so that the model hears the result').toBe('done')
  })

  core('every call gets a result, even after Ctrl-C', async () => {
    const calls = reply('tool_use', use('a'), use('b'), use('c'))

    const { added } = await loop([calls], { interruptIn: 'a' })

    const wanted = 'pass every call to `answer` and append the results, or the history is invalid'
    expect(idsIn(added[1]), wanted).toEqual(['a', 'b', 'c'])
  })

  core('Ctrl-C during a request reaches it, and leaves no call unanswered', async () => {
    const { added } = await loop([reply('tool_use', use('a'))], { interruptIn: 'the request' })

    const isValid = added.length === 0 || idsIn(added[1])?.[0] === 'a'
    expect(isValid, 'once a reply is in the history, its calls need their results').toBe(true)
  })

  core('a reply that was cut off says so', async () => {
    const run = await project().ask('Tell a story', [cutOff('Once upon')])

    expect(run.stderr, 'with no calls, return `stopOf(reply)`').toContain('cut off')
  })

  core('a refusal is not kept, and its calls are not run', async () => {
    const run = await project().pipe(['bad', 'good'], [stop('refusal', 'Well', list('.')), 'Yes.'])

    expect(dialogueOf(run.lastRequest), 'a refusal should not be appended').toEqual(['user: good'])
    expect(run.stderr, 'its call should not run').not.toContain('list_directory')
    expect(run.stderr, "the turn should end as 'refused'").toContain('refused')
  })

  core('a refusal in a later round drops only itself', async () => {
    for (const refusal of [reply('refusal'), reply('schema_enforcement_failed', use('b'))]) {
      const { stop, added, ran } = await loop([reply('tool_use', use('a')), refusal])

      expect(stop, `\`stopOf\` counts ${refusal.stop_reason} as a refusal`).toBe('refused')
      expect(ran, "a refusal's calls should not run").toEqual(['a'])
      expect(added.length, 'the round before the refusal should stay, and no more').toBe(2)
    }
  })

  field('calls are found in the content, whatever the stop reason says', async () => {
    const run = await project().ask('Look.', [stop('end_turn', list('.')), 'Done.'])

    expect(run.results, 'a tool_use block always needs a result').toHaveLength(1)
  })

  field('a reply that promises calls and makes none ends the turn', async () => {
    const run = await project().ask('Look.', [stop('tool_use', 'Let me look.')])

    expect(run.exitCode, 'with nothing to answer, the turn is over').toBe(0)
  })

  field('a paused reply is sent back for the model to finish', async () => {
    const run = await project().ask('Think.', [stop('pause_turn', 'So far'), ', so good.'])

    expect(
      dialogueOf(run.lastRequest),
      'keep the paused reply, add no user message, and ask again',
    ).toEqual(['user: Think.', 'assistant: So far'])
  })

  field('a paused reply counts toward maxTurns', async () => {
    const paused = reply('pause_turn', words)

    const cut = reply('max_tokens', use('a'), words)
    for (const replies of [
      [paused, paused, paused],
      [cut, paused, cut],
    ]) {
      const { stop, asked } = await loop([...replies, paused], { maxTurns: 3 })
      expect(asked, 'every request counts, or a model that always pauses never stops').toBe(3)
      expect(stop, 'the model had not finished').toBe('max_turns')
    }
  })

  field('the calls of a paused reply are answered', async () => {
    const { added } = await loop([reply('pause_turn', use('a')), reply('end_turn', words)])

    expect(idsIn(added[1]), 'a tool_use block always needs a result').toEqual(['a'])
  })

  field('blank text beside a call is not sent back', async () => {
    const run = await project().ask('Look.', [together(say(''), list('.')), 'Done.'])

    const types = blocksOf(run.lastRequest.messages[1]).map((block) => block.type)
    expect(types, 'add to the history through `append`').toEqual(['thinking', 'tool_use'])
  })

  field('a failure in mid-turn keeps what the tools found', async () => {
    const name = secret('file')

    const run = await project({ [name]: '' }).pipe(
      ['Look.', 'Try again.'],
      [list('.'), httpError(400, 'Not now'), 'Done.'],
    )

    expect(run.stderr, 'let an error from `ask` through').toContain('Not now')
    expect(transcriptOf(run.lastRequest), 'append each round as it ends').toContain(name)
  })

  field('Ctrl-C in the last allowed round is an interrupt, not the turn limit', async () => {
    const run = await project().start(['-p', 'Look.', '--max-turns', '1'], [list('.')])

    run.interruptAt('list_directory')
    await run.close()

    expect(run.stderr, 'check the signal once the results are in').toContain('Interrupted.')
  })

  field('no request follows Ctrl-C', async () => {
    const { stop } = await loop([reply('tool_use', use('a'))], { interruptIn: 'a' })

    expect(stop, 'check the signal once the results are in').toBe('interrupted')
  })

  field('Ctrl-C counts after a paused reply too, though it has no calls', async () => {
    const paused = reply('pause_turn', words)

    const { stop } = await loop([paused], { interruptIn: 'the request', maxTurns: 1 })

    expect(stop, 'check the signal after every round, even one with no results').toBe('interrupted')
  })
})
