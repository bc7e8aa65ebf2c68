// s6: measuring the context, a summary, and the cut. The rules are in rules/context.ts.

import { permissions } from './cases/always.ts'
import { cases } from './s5.ts'
import {
  type Case,
  delegate,
  mixed,
  type Place,
  readNew,
  reply,
  type Step,
  scenario,
  scene,
} from './scenario/index.ts'
import { asksForSummary } from './scenario/model.ts'
import { afterCompaction, filling, SMALL_WINDOW } from './situations.ts'
import { type Checks, httpError, read, secret, stating, want } from './support/index.ts'

const SMALL = { window: SMALL_WINDOW }

const each = (...some: Case[]) => some.map((one) => scene([one]))
const full = (name: string, steps: Case['steps']): Case => ({ name, steps })
const longPrompt = (chars: number): string =>
  `${secret('start')} ${'and "so" on, '.repeat(chars / 13)}${secret('end')}`

const below = full('usage of 45% of the window, three times', (place) => [
  ...filling(place, 0.45),
  { ...reply(readNew(place)), share: 0.45 },
  { ...reply(), share: 0.45 },
  reply(),
])
const notTwice = full('usage of 47%, most of which the messages account for', (place) =>
  Array.from({ length: 8 }, (_, at) => ({
    ...reply(readNew(place, at < 7 ? 4000 : 0)),
    share: at < 7 ? 0.2 : 0.47,
  })),
)
const inMidTurn = full('usage of 81%, in the middle of a turn', (place) => filling(place, 0.81))

const measures = [
  below,
  inMidTurn,
  full('usage of 76%, and then four results of 1,300 characters', (place) =>
    filling(place, 0.76, reply(...Array.from({ length: 4 }, () => readNew(place, 1300)))),
  ),
  full('usage of 81% at the end of a turn', (place) => [...filling(place, 0.81, reply()), reply()]),
  full('usage of 76%, and then a prompt of 5,000 characters', (place) => [
    ...filling(place, 0.76, reply()),
    { ...reply(), prompt: longPrompt(5000) },
  ]),
]

/** A program may compact from 50% on, so only a leap from below that shows what it has counted. */
const leaping = (place: Place, last: Step): Step[] =>
  [reply(readNew(place, 9000)), ...filling(place, 0.47, last)].map((step) => ({
    share: 0.2,
    ...step,
  }))

const leapsByResults = full('usage of 47%, and then four results of 9,000 characters', (place) =>
  leaping(place, reply(...Array.from({ length: 4 }, () => readNew(place, 9000)))),
)
const leapsByPrompt = full('usage of 47%, and then a prompt of 36,000 characters', (place) => [
  ...leaping(place, reply()),
  { ...reply(), prompt: longPrompt(36_000) },
])

/** The last step of a subagent, with this share of the window in use. */
function answering(place: Place, share: number): Step {
  const task = delegate([reply(readNew(place))])
  return reply({
    ...task,
    subagent: task.subagent?.map((step, at) => (at ? { ...step, share } : step)),
  })
}

const besideSubagents = [
  full('usage of 81% in a reply that starts a subagent', (place) =>
    filling(place, 0.81, answering(place, 0.05)),
  ),
  full("usage of 81% in a subagent's last reply, and little in its parent", (place) =>
    filling(place, 0.2, answering(place, 0.81)),
  ),
  full('usage of 81% in the middle of a subagent', (place) => [
    reply(delegate(filling(place, 0.81))),
  ]),
  full("a subagent's summary that fails", (place) => [
    reply(delegate(filling(place, 0.81, { ...reply(readNew(place)), summary: 'fails' }))),
  ]),
]

const SUMMARIES = ['fails', 'is empty', 'is blank', 'is retried', 'breaks once'] as const

/** The second time it is fuller, since a program may wait for that before it tries again. */
const failing = (summary: Step['summary']) =>
  full(`a summary that ${summary}, and later one that does not`, (place) => [
    ...filling(place, 0.81, { ...reply(readNew(place)), summary }),
    ...filling(place, 0.95),
  ])

const thrice = full('three compactions in one turn, of a long second prompt', (place) => {
  const [first, ...rest] = [0.81, 0.81, 0.81].flatMap((share) => filling(place, share))
  return [reply(), { ...first, prompt: longPrompt(1500) }, ...rest]
})

const thenTrouble = full('a retry and then a 400, just after compactions', (place) => [
  ...filling(place, 0.81),
  { ...reply(), faults: [httpError(529)] },
  ...filling(place, 0.81, reply()),
  { ...reply(), error: 400 },
  reply(),
])

const inLargeWindow = full('no --context-window, and 45,000 tokens in use', (place) =>
  filling(place, 0.45),
)

const longJob = full('a job that is twice as long as the window', (place) =>
  Array.from({ length: 24 }, () => reply(readNew(place, 7000))),
)

export const checks: Checks = {
  's6.1': {
    'the size comes from usage, and from what has come since': scenario(
      's6.1',
      SMALL,
      ...each(...measures, notTwice, leapsByResults),
    ),
  },
  's6.2': {
    'a summary takes the place of the old history, or nothing is lost': scenario(
      's6.2',
      SMALL,
      ...each(inMidTurn, inMidTurn, ...SUMMARIES.map(failing), leapsByPrompt),
    ),
  },
  's6.3': {
    'the prompt and the latest round are kept, however often': scenario(
      's6.3',
      { ...SMALL, mode: 'default' },
      ...each(thrice, ...measures, ...besideSubagents, thenTrouble),
      scene(permissions, afterCompaction),
    ),
    'a job that is twice as long as the window gets done': scenario(
      's6.3',
      { ...SMALL, print: true },
      scene([longJob]),
    ),
    'a compaction does not start the count of turns again': stating(
      's1.5: With `--max-turns N`, send at most N requests for one prompt',
      async (trial) => {
        trial.write('a.txt', `${'filler '.repeat(14)}.\n`.repeat(20))
        const usage = (at: number) => (at === 4 ? { input_tokens: SMALL_WINDOW * 0.9 } : undefined)
        trial.note(
          'The model never stops calling tools. Its fifth reply reports 90% of the window.',
        )
        const run = await trial.ask(
          'Go.',
          (request, at) =>
            asksForSummary(request) ? 'A summary.' : { ...read('a.txt'), usage: usage(at) },
          { args: ['--max-turns', '8', '--context-window', `${SMALL_WINDOW}`], mayFail: true },
        )
        const { length } = run.requests.filter((request) => !asksForSummary(request))
        want(length <= 8, `With --max-turns 8, it sent ${length} requests besides the summary's.`)
      },
    ),
    ...mixed('s6.3', cases, [SMALL, {}], scene([inLargeWindow])),
  },
}
