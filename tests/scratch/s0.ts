// s0: a request, streaming, a conversation, and errors.

import { FAILS_FOR_GOOD } from './rules/ending.ts'
import { type Case, mixed, reply, type Step, scenario, scene } from './scenario/index.ts'
import { afterFailure, afterRetry, inNextTurn } from './situations.ts'
import {
  type Checks,
  dropped,
  hang,
  httpError,
  quoted,
  type Reply,
  secret,
  stating,
  streamError,
  type Trial,
  transcriptOf,
  truncated,
  want,
} from './support/index.ts'
import { disconnected } from './support/trial.ts'

const MIN_WAIT_MS = 150
const MIN_GROWTH_MS = 100
const MAX_ATTEMPTS = 12

const turn = (name: string, step: () => Partial<Step>): Case => ({
  name,
  steps: () => [{ ...reply(), ...step() }],
})

export const twoBlocks = turn('a reply with two text blocks', () => ({
  texts: [`${secret('first')} é😀 \t"a\\b"\n\ndata: ${secret('line')}`, secret('second')],
}))

const sameTwice: Case = {
  name: 'the same line twice',
  steps() {
    const prompt = secret('prompt')
    return [reply(), { ...reply(), prompt }, { ...reply(), prompt }]
  },
}
const afterBlanks = turn('a prompt after blank lines', () => ({
  prompt: `Say "a\\b",  é😀: ${secret('prompt')}`,
  blankLines: ['', ' \t ', ''],
}))
const longLine = turn('a line of 70,000 characters', () => ({
  prompt: `${secret('start')} ${'filler '.repeat(10_000)}${secret('end')}`,
}))
export const blankReplies: Case = {
  name: 'replies with text blocks that are empty or only white space',
  steps: () => [
    { ...reply(), blanks: ['', ' \n'] },
    ...[[' \n\t'], [''], []].map((blanks) => ({ ...reply(), blanks, texts: [] })),
    reply(),
  ],
}
export const manyTurns: Case = {
  name: '30 turns',
  steps: () => Array.from({ length: 30 }, () => reply()),
}

const meeting = (name: string, ...faults: Reply[]) =>
  turn(`a request that meets ${name}`, () => ({ faults }))
const transient = [
  meeting('a 429 and then a 500', httpError(429), httpError(500)),
  meeting('an error event and then a 502 that is not JSON', streamError(), httpError(502)),
  meeting('a 504 and then a 520', httpError(504), httpError(520)),
  meeting('a stream that ends before message_stop', truncated()),
  meeting(
    'a connection that closes at once, and one that closes in mid-stream',
    disconnected,
    dropped(),
  ),
]
export const failsWith = (error: number, ...faults: Reply[]): Case =>
  turn(`a prompt that gets a ${error}`, () => ({ error, faults }))

/** The run ends here, since the program is killed. A plain request has nothing to print early. */
export const pause = turn('a reply that pauses in its second text block', () => {
  const text = secret('early')
  const killWhen: Step['killWhen'] = (stdout, { stream }) => !stream || stdout.includes(text)
  return { texts: [secret('text'), text], hangs: true, killWhen }
})

/** A program may retry each kind in another layer, so each is timed apart. */
const BACKOFFS: Record<string, Reply[]> = {
  // With no retry-after header, the waits are the program's own.
  'a 529 twice': [httpError(529, undefined, {}), httpError(529, undefined, {})],
  'two streams that broke': [streamError(), truncated()],
}

/** The two waits after each of these kinds of fault, which each have a prompt of one run. */
async function waitsAfter(trial: Trial, kinds: string[]): Promise<number[][]> {
  trial.reset()
  // An SDK may be slow to raise its first error, which would stretch the first wait.
  const script = [httpError(400), ...kinds.flatMap((kind) => [...BACKOFFS[kind], 'Done.'])]
  const lines = ['One.', ...kinds.map((kind) => `Meet ${kind}.`)]
  const run = await trial.chat(lines, script, { mayFail: true })
  run.request(2, 'the second line, although the first got an error')
  run.request(script.length, 'the request again after each transient error, at least twice')
  return kinds.map((_, at) => {
    const [first, second, third] = run.exchanges.slice(1 + 3 * at).map(({ time }) => time)
    return [second - first, third - second]
  })
}

async function wantBackoff(trial: Trial, kinds: string[], tries = 3): Promise<void> {
  const waits = await waitsAfter(trial, kinds)
  const doubtful = kinds.filter((kind, at) => {
    const [first, second] = waits[at]
    const isBackoff = second >= first + MIN_GROWTH_MS
    // A busy machine can stretch the first wait, but cannot shorten it.
    want(
      first >= MIN_WAIT_MS && (isBackoff || tries > 1),
      `A prompt met ${kind}. The program waited ${first} ms after the first, and ${second} ms after the second.`,
    )
    return !isBackoff
  })
  if (doubtful.length > 0) await wantBackoff(trial, doubtful, tries - 1)
}

const GIVES_UP = 's0.4: Give up within 12 requests.'

function wantAttempts(count: number, prompt: string): void {
  const sent = `The program sent ${count} requests for ${prompt}.`
  want(count > 2, sent, 's0.4: Retry at least twice.')
  want(count <= MAX_ATTEMPTS, sent, GIVES_UP)
}

const givesUpAndGoesOn = stating(GIVES_UP, async (trial) => {
  const [cause, next] = [secret('cause'), secret('prompt')]
  let attempts = 0
  const run = await trial.chat(
    ['Hello.', next],
    (request) => {
      if (!transcriptOf(request).includes(next)) return httpError(529, cause)
      return ++attempts > 2 ? 'Done.' : httpError(529)
    },
    { mayFail: true, maxRequests: MAX_ATTEMPTS + 3 },
  )
  wantAttempts(run.requests.length - attempts, 'a prompt that always got a 529')
  want(
    run.ending.stderr.includes(cause),
    `Every attempt got the message ${quoted(cause)}, which is not on stderr.`,
    FAILS_FOR_GOOD,
  )
  want(attempts > 0, 'It gave up on the first line, and never sent the second.', FAILS_FOR_GOOD)
  wantAttempts(attempts, 'the second line, which got a 529 after the first had run out of retries')
})

const givesUpAndFails = stating(GIVES_UP, async (trial) => {
  const options = { mayFail: true, maxRequests: MAX_ATTEMPTS }
  const run = await trial.ask('Hello.', () => dropped('Half a'), options)
  wantAttempts(run.requests.length, 'a prompt whose stream always broke')
  want(
    run.ending.exit !== 0,
    'Every attempt failed, and it exited with 0.',
    's0.4: With `-p`, exit with a code other than 0.',
  )
})

const eachOf = (cases: Case[]) => scenario('s0.4', {}, ...cases.map((each) => scene([each])))

export const checks: Checks = {
  's0.1': {
    'the prompt goes to the model, and all of its text is printed': scenario(
      's0.1',
      { print: true },
      scene([
        {
          ...twoBlocks,
          steps: (place) => [
            { ...twoBlocks.steps(place)[0], prompt: `Two lines,\n${secret()} é😀` },
          ],
        },
      ]),
    ),
  },

  's0.2': {
    'text is printed before the reply has ended': stating(
      's0.2: Ask for the reply as a stream. Each piece of text must reach stdout as it arrives, even when stdout is a pipe.',
      async (trial) => {
        const text = secret('early')
        const run = await trial.ask('Hello.', [(request) => (request.stream ? hang(text) : text)], {
          killWhen: ({ stdout }) => stdout.includes(text),
          whenIdle: `The model sent ${quoted(text)} and then paused, and that text never reached stdout. Print each piece as it arrives, and flush it.`,
        })
        want(run.requests[0].stream, 'The request does not set "stream": true.')
        want(run.stdout.includes(text), 'The program exited in the middle of a reply.')
      },
    ),
  },

  's0.3': {
    'each line is a prompt, and each request carries the whole history': scenario(
      's0.3',
      { endsInput: true },
      scene([twoBlocks, afterBlanks, sameTwice, blankReplies, manyTurns, longLine]),
    ),
  },

  's0.4': {
    'a transient error is retried': eachOf(transient.slice(0, 3)),
    'so is a broken connection, and any other error costs only its prompt': eachOf([
      ...transient.slice(3),
      failsWith(403),
      failsWith(404, httpError(529)),
      failsWith(422),
      failsWith(402, streamError()),
      twoBlocks,
    ]),
    'the waits double': stating(
      's0.4: Wait at least 0.2 seconds the first time, and double the wait each time',
      (trial) => wantBackoff(trial, Object.keys(BACKOFFS)),
    ),
    'it gives up on a server that stays overloaded, and retries the next prompt': givesUpAndGoesOn,
    'it gives up on a stream that always breaks': givesUpAndFails,
    'with -p, an error is reported, and not retried': scenario(
      's0.4',
      { print: true },
      scene([failsWith(401)]),
    ),
    ...mixed(
      's0.4',
      [twoBlocks, afterBlanks, sameTwice],
      [{}],
      scene([pause], afterRetry, inNextTurn, afterFailure),
    ),
  },
}
