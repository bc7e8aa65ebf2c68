// m6.2: /compact has the model write down what old messages said.
import { internal } from '../m5-subagents/direct.ts'
import { assistant, type Message, toolResult, toolUse, user } from '../m5-subagents/messages.ts'
import {
  call,
  core,
  cutOff,
  expect,
  field,
  hang,
  httpError,
  project,
  secret,
  stop,
  systemOf,
  task,
  together,
  transcriptOf,
} from '../support/index.ts'
import type { Script } from '../support/script.ts'
import { filler, holds, model, SUMMARY, summaryRequests, WINDOW } from './model.ts'

const [GOAL, PLAN, PATH, FOUND, ANSWER] = ['goal', 'plan', 'path', 'found', 'answer'].map((label) =>
  secret(label),
)
const FILES = { [PATH]: filler(200, FOUND) }
const PROMPTS = [GOAL, 'Go on.']
// The last reply is long so that, wherever the cut falls, all before it is old.
const REPLIES = [together(PLAN, call('read_file', { path: PATH })), ANSWER, filler(2000), 'Hello.']

/** A short piece of work, then /compact, then one more prompt. */
function workThenCompact(summaries?: Script, command = '/compact') {
  return project(FILES).pipe([...PROMPTS, command, 'Hi'], model(REPLIES, summaries))
}

async function expectNothingLost(summaries: Script, why = /is unchanged\.\n.*\w/) {
  const run = await workThenCompact(summaries)

  expect(
    holds(run.lastRequest, FOUND),
    'a bad summary replaced the history: summariseText should throw',
  ).toBe(true)
  expect(run.stderr, 'summariseText should throw').toContain('Could not compact')
  expect(run.stderr, 'the error should say why').toMatch(why)
}

const loadTranscript = () =>
  internal<(messages: Message[]) => string>('context/summary.ts', 'transcript')
const count = (text: string, words: RegExp) => text.match(words)?.length ?? 0

task('m6.2', () => {
  core('the summary takes the place of the old messages', async () => {
    const [start, end] = [filler(1500, secret()), secret()]

    const { lastRequest } = await workThenCompact([together(start, end)])

    expect(holds(lastRequest, start), 'the next request should hold the whole summary').toBe(true)
    expect(holds(lastRequest, end), 'every text block of the reply is part of the summary').toBe(
      true,
    )
    expect(holds(lastRequest, FOUND), 'the old tool result should be gone').toBe(false)
  })

  core('the summariser is shown every prompt, reply, call and result, in order', async () => {
    const run = await workThenCompact()

    let rest = summaryRequests(run).map(transcriptOf).join('\n')
    const wanted = {
      "the user's prompt": GOAL,
      "the model's words": PLAN,
      "the tool's name": 'read_file',
      "the call's input": PATH,
      "the tool's output": FOUND,
      "the model's answer": ANSWER,
    }
    for (const [what, text] of Object.entries(wanted)) {
      expect(rest.includes(text), `the transcript lacks ${what}, or has it out of order`).toBe(true)
      rest = rest.slice(rest.indexOf(text))
    }
  })

  core('nothing is shortened or left out, however long or many', async () => {
    const marks: [what: string, mark: string][] = []
    /** Long, with a mark at each end and in the middle. */
    const long = (what: string) => {
      const three = [secret(), secret(), secret()]
      marks.push(...three.map((mark): [string, string] => [what, mark]))
      return three.join(filler(3500))
    }
    const messages = [
      user(long('a long prompt')),
      assistant(
        long('a long reply'),
        toolUse('a', { edits: [{ text: long('a nested input') }] }),
        long('text after a tool call'),
        toolUse('b', { path: long("a second tool call's input") }),
      ),
      user(
        toolResult('a', long('a long result')),
        toolResult('b', long('a second result, which failed'), true),
        long('text after a result'),
      ),
      ...Array.from({ length: 15 }, () => [
        assistant(long('a later reply')),
        user(long('a later prompt')),
      ]).flat(),
    ]

    let rest = (await loadTranscript())(messages)

    for (const [what, mark] of marks) {
      expect(
        rest.includes(mark),
        `the transcript lacks part of ${what}, or has it out of order`,
      ).toBe(true)
      rest = rest.slice(rest.indexOf(mark))
    }
  })

  core('the summary is asked for in a conversation of its own', async () => {
    const run = await workThenCompact()

    const [request] = summaryRequests(run)
    expect(request, 'one request should offer no tools').toBeDefined()
    expect(systemOf(request), 'the system prompt should be SUMMARY_PROMPT').toContain(
      'write the summary',
    )
    expect(request.messages.length, 'the summary request should hold one message').toBe(1)
  })

  core('the summariser gets all of a long text, and the words after /compact', async () => {
    const focus = secret('focus')
    const app = project({ [PATH]: `${filler(2500)}${FOUND}${filler(2500)}` })
    const replies = REPLIES.with(2, filler(8000))

    const run = await app.pipe([...PROMPTS, `/compact keep ${focus}`, 'Hi'], model(replies))

    const sent = JSON.stringify(summaryRequests(run))
    expect(sent.includes(focus), 'the summary request should hold the focus').toBe(true)
    for (const text of [GOAL, FOUND, ANSWER]) {
      expect(sent.includes(text), 'the summary request should hold all of `text`').toBe(true)
    }
  })

  core('the summary is not printed as if it were an answer', async () => {
    const run = await workThenCompact()

    expect(holds(run.lastRequest, SUMMARY), 'the history should be compacted').toBe(true)
    expect(run.output.includes(SUMMARY), "the summary's text should not be emitted").toBe(false)
  })

  field('the summariser can tell who spoke', async () => {
    const transcript = await loadTranscript()

    const [byUser, byModel] = [user('Blue.'), assistant('Blue.')].map((one) => transcript([one]))

    const [person, machine] = [/user|human|person/gi, /assistant|model|agent|claude|\bai\b/gi]
    expect(
      count(byUser, person) > count(byModel, person),
      "the user's text should be labelled user",
    ).toBe(true)
    expect(
      count(byModel, machine) > count(byUser, machine),
      "the model's text should be labelled assistant",
    ).toBe(true)
  })

  field('each failed result is labelled as an error, and no other', async () => {
    const transcript = await loadTranscript()
    const labels = (first: boolean, second: boolean) => {
      const results = user(toolResult('a', 'One.', first), toolResult('b', 'Two.', second))
      const text = transcript([assistant(toolUse('a'), toolUse('b')), results])
      return count(text, /(error|fail)(?!\w*\W{0,4}false)/gi)
    }

    const [none, both] = [labels(false, false), labels(true, true)]

    for (const one of [labels(true, false), labels(false, true)]) {
      expect(one > none, 'only a result with is_error should be labelled error').toBe(true)
      expect(both > one, 'each result in a message needs its own label').toBe(true)
    }
  })

  field('what was said or found twice is there twice', async () => {
    const round = (id: string) => [
      assistant('Again.', toolUse(id, { path: PATH }, 'look_up')),
      user(toolResult(id, FOUND)),
    ]
    const text = (await loadTranscript())([...round('a'), ...round('b')])
    for (const part of ['Again', 'look_up', PATH, FOUND]) {
      expect(count(text, new RegExp(part, 'g')), 'a repeat should be kept').toBeGreaterThan(1)
    }
  })

  field('thinking is left out', async () => {
    const [thinking, signature, data] = [secret(), secret(), secret()]
    const reply = assistant(
      { type: 'thinking', thinking, signature },
      { type: 'redacted_thinking', data },
      'Blue.',
    )

    const text = (await loadTranscript())([user('Which?'), reply])

    expect(text, "the reply's text should be in the transcript").toContain('Blue.')
    expect(text, 'thinking blocks should leave no trace in the transcript').not.toMatch(
      new RegExp(`${thinking}|${signature}|${data}|undefined|object Object`),
    )
  })

  field('an empty summary does not replace the history', () => expectNothingLost([' \n']))

  field('nor does a summary that was cut off', () => expectNothingLost([cutOff('The user')]))

  field('nor does one that ran out of context window', () =>
    expectNothingLost([stop('model_context_window_exceeded', 'The user')]),
  )

  field('nor does a refusal to write one', () => expectNothingLost([stop('refusal', 'No.')]))

  field('nor does a request that failed', () =>
    expectNothingLost([httpError(400, 'Bad luck')], /Bad luck/),
  )

  field('a retry while summarising is still announced', async () => {
    const run = await workThenCompact([httpError(529), SUMMARY])

    expect(run.stderr, 'notice events should be passed on to emit').toContain('Trying again')
  })

  field('Ctrl-C during /compact leaves the history as it was', async () => {
    const run = await project(FILES).open(model(REPLIES, [hang('The user')]))
    for (const prompt of PROMPTS) await run.send(prompt)
    run.type('/compact')
    await run.waitFor(() => run.exchanges[3]?.reply !== undefined)

    run.interrupt()
    await run.prompt()
    await run.send('Hi')

    expect(holds(run.lastRequest, FOUND), 'the old result should still be there').toBe(true)
  })

  field('a history too long to send is summarised in parts, none of it skipped', async () => {
    const facts = Array.from({ length: 6 }, () => secret('fact'))
    // Three bytes a character, so a part that is measured in characters will not fit.
    const chinese = (fact: string) => `${fact}\n${`${'山'.repeat(99)}\n`.repeat(60)}${fact}`
    const app = project(Object.fromEntries(facts.map((fact, at) => [`${at}.txt`, chinese(fact)])))
    const reads = facts.map((_, at) => call('read_file', { path: `${at}.txt` }))
    const factsIn = (text: string) => `Facts: ${text.match(/fact_\w{10}/g)?.join(' ')}`

    const run = await app.pipe(
      ['Read them all.', '/compact', 'Hi'],
      model([together(...reads), 'Hello.'], (request) => factsIn(transcriptOf(request))),
      { window: 20_000, args: [...WINDOW.args, '--max-turns', '1'] },
    )

    for (const fact of facts) {
      expect(holds(run.lastRequest, fact), 'each part should reach the summary').toBe(true)
    }
    expect(JSON.stringify(run.requests).includes('\ufffd'), 'no character should be split').toBe(
      false,
    )
  })

  field('code in a prompt or a result keeps its indentation', async () => {
    const [asked, found] = ['    print(a)', '        return b']
    const round = [assistant(toolUse('a')), user(toolResult('a', `if b:\n${found}`))]

    const text = (await loadTranscript())([user(`if a:\n${asked}`), ...round])

    for (const line of [asked, found]) expect(text, 'do not squeeze spaces').toContain(line)
  })
})
