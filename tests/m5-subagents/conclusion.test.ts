// m5.3: the parent gets a conclusion, or is told plainly that there is none.

import {
  call,
  core,
  cutOff,
  expect,
  field,
  project,
  secret,
  task,
  together,
} from '../support/index.ts'
import type { Step } from '../support/script.ts'
import { delegate, QUESTION, reportIn } from './delegate.ts'
import { internal, thrownBy } from './direct.ts'
import { assistant, type Message, toolResult, toolUse, user } from './messages.ts'

const read = call('read_file', { path: 'a.txt' })

/** What the parent is told by a subagent whose replies are these. */
async function reportAfter(...replies: Step[]) {
  const app = project({ 'a.txt': 'a' })
  return reportIn(await app.ask('Find the port.', [delegate(), ...replies, 'Done.']))
}

const CUT_OFF = /cut.?(off|short)|truncat|incomplete|unfinished/i
const TURNS = /(?<!re)turn|(request|step|round)s? limit|too many|out of (request|step|round)/i
const REFUSED = /refus|declin/i

const GUESS = secret('guess')
const afterACall = [user(QUESTION), assistant(GUESS, toolUse('a')), user(toolResult('a', '80'))]
const afterAPause = [user(QUESTION), assistant(GUESS)]

async function errorAfter(stop: string, messages: Message[]): Promise<string> {
  type Conclusion = (stop: string, messages: Message[]) => string
  const conclusion = await internal<Conclusion>('tools/task.ts', 'conclusion')
  const error = await thrownBy(() => conclusion(stop, messages))
  expect(error, `conclusion should throw when the stop is ${stop}`).toBeDefined()
  expect(error, "the subagent's guess should not reach the parent").not.toContain(GUESS)
  return `${error}`
}

task('m5.3', () => {
  core('a finished answer comes back whole, with nothing added', async () => {
    const long = Array.from({ length: 900 }, (_, at) => `a.txt:${at} has a port.`).join('\n\n')

    const { text, isError } = await reportAfter(together('Hm.', read), together(long, 'See a.txt.'))

    expect(isError, 'a finished answer should not be an error').toBe(false)
    expect(text.startsWith(long), 'the result should open with the whole answer').toBe(true)
    expect(
      text.slice(long.length).trim(),
      "wanted the last message's other text, and no more",
    ).toBe('See a.txt.')
  })

  core('an answer that was cut off comes back, and says so', async () => {
    const long = `The ports are ${'80, '.repeat(2000)}44`

    const { text, isError } = await reportAfter(cutOff(long))

    expect(isError, 'part of an answer should not be an error').toBe(false)
    expect(text.includes(long), 'all that there is of the answer should come back').toBe(true)
    expect(text.replace(long, ''), 'a note should say "cut off"').toMatch(CUT_OFF)
  })

  core('running out of turns is an error, and a guess on the way is no answer', async () => {
    const error = await errorAfter('max_turns', afterACall)

    expect(error, 'the error should say that it ran out of "turns"').toMatch(TURNS)
  })

  core('a refusal is an error that says so', async () => {
    const error = await errorAfter('refused', afterACall)

    expect(error, 'the error should say "refused"').toMatch(REFUSED)
    for (const stop of ['max_turns', 'interrupted', 'done']) {
      const other = await errorAfter(stop, afterACall)
      expect(other, `${stop} and refused should give different errors`).not.toBe(error)
    }
  })

  core('a subagent that says nothing does not hand back its own question', async () => {
    const report = await reportAfter(together())

    expect(report.text, "the last message is the user's, so it is not an answer").not.toBe(QUESTION)
    expect(report.isError, 'with no answer, conclusion should throw').toBe(true)
  })

  field('"let me look" and then silence is not a conclusion', async () => {
    const report = await reportAfter(together('Let me look.', read), together())

    expect(report.isError, 'only the very last message can be the answer').toBe(true)
  })

  field('a reply cut off before its first word is an error', async () => {
    const report = await reportAfter(together('Let me look.', read), cutOff())

    expect(report.isError, 'with no text, conclusion should throw').toBe(true)
    expect(report.text, 'the error should say "cut off"').toMatch(CUT_OFF)
  })

  field('text that had only paused is not a conclusion, however the run then ends', async () => {
    expect(await errorAfter('max_turns', afterAPause), 'the error should say "turns"').toMatch(
      TURNS,
    )
    expect(await errorAfter('refused', afterAPause), 'the error should say "refused"').toMatch(
      REFUSED,
    )
    await errorAfter('interrupted', afterAPause)
  })

  field('each way to end with no answer has an error of its own', async () => {
    const stops = ['max_turns', 'refused', 'cut_off', 'interrupted', 'done']
    const histories = { 'after a call': afterACall, 'before any reply': [user(QUESTION)] }
    for (const [when, messages] of Object.entries(histories)) {
      const errors = new Set()
      for (const stop of stops) errors.add(await errorAfter(stop, messages))
      const wanted = `${when}, the error should tell ${stops.join(', ')} apart`
      expect(errors.size, wanted).toBe(stops.length)
    }
  })
})
