// s1: a tool definition, the loop, and calls that go wrong.

import { failsWith, pause, twoBlocks } from './s0.ts'
import {
  type Case,
  call,
  everywhere,
  FAILS,
  fails,
  holds,
  mixed,
  READS,
  readMissing,
  readNew,
  reply,
  scenario,
  scene,
} from './scenario/index.ts'
import { afterRetry } from './situations.ts'
import { type Checks, httpError, secret, wantNoText, wantOk } from './support/index.ts'

const PATHS = 's1.2: The file is UTF-8, and its path is relative or absolute.'

const reading = (name: string, steps: Case['steps']): Case => ({ name, steps, onlyReads: true })

export const readsFile = reading('reading a file', (place) => [reply(readNew(place, 3000))])

const reads = [
  readsFile,
  reading('an absolute path', (place) => {
    const lines = [`  ${secret()} é😀 "a\\b"`, secret()]
    const path = place.cwd.path(place.write('src/my é.txt', lines.join('\n')))
    return [reply(call(PATHS, 'read_file', { path }, holds(...lines)))]
  }),
  reading('a file of 200 lines, one of which is wide', (place) => {
    const lines = Array.from({ length: 199 }, (_, at) => `<${at}>`).with(
      99,
      `${'wide '.repeat(380)}.`,
    )
    const path = place.write('a.txt', [...lines, 'last'].join('\n'))
    return [reply(call(READS, 'read_file', { path }, holds(...lines, 'last')))]
  }),
  reading('an empty file', (place) => [
    reply(call(READS, 'read_file', { path: place.write('empty.txt', '') }, holds())),
  ]),
  reading('a file that says "Error"', (place) => {
    const text = `Error: ${secret()}`
    return [reply(call(READS, 'read_file', { path: place.write('log.txt', text) }, holds(text)))]
  }),
  reading('a call beside a text block of white space', (place) => [
    { ...reply(readNew(place)), blanks: ['\n\n'], texts: [] },
  ]),
  reading('a reply with text before its call, and after it', (place) => [
    { ...reply(readNew(place)), texts: [secret('before'), secret('after'), secret('after')] },
  ]),
  reading('reading a file again after it has changed', (place) => {
    const [old, now] = [secret('old'), secret('new')]
    const input = { path: place.write('a.txt', old) }
    const again = call(READS, 'read_file', input, (result) => {
      wantOk(result, now)
      wantNoText(result, old, 'which the file no longer holds')
    })
    return [
      reply(call(READS, 'read_file', input, holds(old))),
      { ...reply(again), before: () => place.write('a.txt', now) },
    ]
  }),
]

const several = [
  reading('three calls with text between them', (place) => [
    { calls: [readNew(place, 9000), readNew(place), readNew(place)], texts: [secret(), secret()] },
  ]),
  reading('the same call twice in a reply', (place) => {
    const read = readNew(place)
    return [reply(read, read)]
  }),
]
const twelve = reading('twelve calls in a reply', (place) => [
  reply(...Array.from({ length: 12 }, () => readNew(place))),
])

const errors = [
  reading('a missing file', (place) => [reply(readMissing(place))]),
  reading('an unknown tool', (place) => {
    const input = { path: place.write('a.txt', 'x') }
    const unknown = (name: string) => call(FAILS, name, input, fails('there is no such tool'))
    return [reply(unknown('fly'), unknown('toString'))]
  }),
  reading('a call with no input', () => [
    reply(call(FAILS, 'read_file', {}, fails('its input has no path'))),
  ]),
]
const keepsFailing: Case = {
  name: 'the same failing call six times',
  steps: (place) => Array(6).fill(reply(readMissing(place))),
}

/** A turn of this many replies with calls. The first are retried, which must not count. */
export const rounds = (count: number, isAtLimit = false, retried = 1): Case => ({
  name: `a turn of ${count} rounds${isAtLimit ? ' that reaches --max-turns' : ''}`,
  steps: (place) =>
    Array.from({ length: count }, (_, at) => ({
      ...(at < 4 ? reply(readNew(place), readNew(place)) : reply(readNew(place))),
      faults: at < retried ? [httpError(529)] : [],
      isAtLimit: isAtLimit && at === count - 1,
    })),
})

export const failsInMidTurn: Case = {
  name: 'a 400 in the middle of a turn',
  steps: (place) => [reply(readNew(place)), ...failsWith(400).steps(place)],
}

export const cases = [...reads, ...several, ...errors]

export const checks: Checks = {
  's1.1': {
    'every request offers read_file': scenario(
      's1.1',
      {},
      scene([twoBlocks]),
      scene([twoBlocks], afterRetry),
    ),
  },
  's1.2': {
    'the loop runs until the model stops calling tools': everywhere(
      's1.2',
      {},
      reads,
      scene([failsInMidTurn]),
      scene([readsFile, pause]),
    ),
  },
  's1.3': {
    'every call of a reply is answered, in one message': scenario(
      's1.3',
      { print: true },
      scene([...several, twelve]),
    ),
  },
  's1.4': {
    'a call that goes wrong gets an error result, and the loop goes on': everywhere(
      's1.4',
      {},
      [...errors, ...several],
      scene([keepsFailing]),
    ),
  },
  's1.5': {
    'with -p, --max-turns stops a model that never does': scenario(
      's1.5',
      { print: true, maxTurns: 3 },
      scene([rounds(3, true, 3)]),
    ),
    'with -p, a turn may use all of its requests': scenario(
      's1.5',
      { print: true, maxTurns: 3 },
      scene([rounds(2)]),
    ),
    'each prompt has a valid history, and a fresh count': scenario(
      's1.5',
      { maxTurns: 4 },
      ...[rounds(4, true), rounds(3), rounds(4, true), failsInMidTurn, rounds(3)].map((each) =>
        scene([each]),
      ),
    ),
    ...mixed('s1.5', cases, [{ maxTurns: 'none' }], scene([rounds(49)])),
  },
}
