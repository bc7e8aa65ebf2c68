// s5: a subagent, and its limits.

import { permissions } from './cases/always.ts'
import { write } from './cases/files.ts'
import { ONLY_ANSWER } from './rules/turn.ts'
import { pause, twoBlocks } from './s0.ts'
import { readsFile } from './s1.ts'
import { cases as earlier } from './s3.ts'
import { wordsIn } from './scenario/conversation.ts'
import {
  type Call,
  type Case,
  call,
  counted,
  delegate,
  everywhere,
  FAILS,
  fails,
  holds,
  mixed,
  readNew,
  reply,
  SEES,
  type Step,
  scenario,
  scene,
  wantContent,
} from './scenario/index.ts'
import { afterRetry, afterSubagent, amongOthers, inSubagent } from './situations.ts'
import {
  type Checks,
  call as calling,
  quoted,
  read,
  secret,
  stating,
  toolNames,
  transcriptOf,
  want,
  wantError,
} from './support/index.ts'

const MAX_SUBAGENT_REQUESTS = 25

const LACKS = 's5.2: If it calls one of those anyway, it gets an error result, even in `yolo` mode.'
const FAILS_FOR_GOOD =
  "s5.2: If its request fails for good, either give the parent an error result, or fail the parent's prompt."
const STOPS =
  's5.2: It sends at most 25 requests. If it has not finished by then, the parent gets a result that says so in any words, and goes on.'

const delegations: Case[] = [
  {
    name: 'a subagent that reads a file',
    steps: (place) => [reply(delegate([reply(readNew(place))]))],
  },
  {
    name: 'two subagents in one reply',
    steps: (place) => [
      reply(delegate([reply(readNew(place)), reply(readNew(place))]), delegate([])),
    ],
  },
  {
    name: 'the same task twice',
    steps(place) {
      const first = delegate([reply(readNew(place))])
      return [reply(first), reply({ ...delegate([]), input: first.input })]
    },
  },
  {
    name: 'a subagent that reads a file between two writes of it',
    steps(place) {
      const [old, now] = [secret('old'), secret('now')]
      const looks = call(SEES, 'read_file', { path: place.path('a.txt') }, holds(old))
      const task = delegate([reply(looks)])
      return [reply(write(place, 'a.txt', old, now), task, write(place, 'a.txt', now))]
    },
  },
  {
    name: 'a task whose prompt and answer are long, and have several lines',
    steps() {
      const long = () =>
        `${secret('start')}\n\n${'  And "so" on, é.\n'.repeat(250)}${secret('end')}`
      const [task, text] = [delegate([]), long()]
      const [input, subagent] = [{ ...task.input, prompt: long() }, [{ ...reply(), texts: [text] }]]
      return [reply({ ...task, input, subagent, check: holds(text) })]
    },
    fits: ({ window }) => !window,
  },
  {
    name: 'a subagent whose last reply has no text',
    steps(place) {
      const subagent = [
        { ...reply(readNew(place)), texts: [secret('early')] },
        { ...reply(), texts: [] },
      ]
      return [reply({ ...delegate([]), subagent, check() {} })]
    },
  },
  {
    name: 'a task with no prompt, and one with no description',
    steps: () => [
      reply(call(FAILS, 'task', { description: 'Look' }, fails('its input has no prompt'))),
      reply(call(FAILS, 'task', { prompt: 'Look.' }, fails('its input has no description'))),
    ],
  },
]

/** The page lets the error end the turn, or become the task's result. The history must stay valid. */
export const subagentFails: Case = {
  name: 'a subagent whose request gets a 400',
  steps(place) {
    const task = delegate([reply(readNew(place)), { ...reply(), error: 400 }])
    const subagent = task.subagent?.slice(0, -1)
    const prompt = secret('prompt')
    const check: Call['check'] = (result, request) =>
      transcriptOf(request).includes(prompt) || wantError(result, "the subagent's request failed")
    return [
      reply({ ...task, subagent, mayStop: true, rule: FAILS_FOR_GOOD, check }),
      { ...reply(), isOptional: true },
      { ...reply(), prompt },
    ]
  },
}

/** Apart from the others, because it takes time. */
const afterSlowCommand: Case = {
  name: 'a slow command and then a task, in one reply',
  steps(place) {
    const { command } = counted(place, `; sleep 0.3; touch ${place.path('done')}`)
    const before = () =>
      want(
        place.read('done') !== undefined,
        'The subagent sent its first request before the command ahead of it had finished.',
        SEES,
      )
    return [
      reply(
        call(SEES, 'bash', { command }, holds()),
        delegate([{ ...reply(readNew(place)), before }]),
      ),
    ]
  },
}

const oversteps: Case = {
  name: 'a subagent that calls the tools that it lacks',
  steps(place) {
    const { command, wantRuns } = counted(place)
    const path = place.write('a.txt', 'old')
    const check: Call['check'] = (result) => {
      wantError(result, 'a subagent does not have that tool')
      wantContent(place, 'a.txt', 'old')
      wantContent(place, 'b.txt', undefined)
      wantRuns(0)
    }
    const calls = [
      call(LACKS, 'write_file', { path: place.path('b.txt'), content: 'new' }, check),
      call(LACKS, 'edit_file', { path, old_str: 'old', new_str: 'new' }, check),
      call(LACKS, 'bash', { command }, check),
      call(LACKS, 'task', delegate([]).input, check),
    ]
    return [reply(delegate([reply(...calls, readNew(place))]))]
  },
}

const endless: Case = {
  name: 'a subagent that never finishes',
  steps(place) {
    const steps = Array.from(
      { length: MAX_SUBAGENT_REQUESTS },
      (): Step => ({ ...reply(readNew(place)), texts: ['Hmm.'] }),
    )
    const before = () =>
      want(false, `The subagent sent over ${MAX_SUBAGENT_REQUESTS} requests.`, STOPS)
    const check: Call['check'] = ({ text }) => {
      const leaked = wordsIn(Object.values(place.written).join()).find((it) => text.includes(it))
      want(!leaked, `The task's result holds ${leaked}, which the subagent had read.`, ONLY_ANSWER)
      want(
        /\w/.test(text.replace(/Hmm\.|\(no output\)/g, '')),
        `The task came back with ${quoted(text)}, as if that were its answer. The subagent was still calling tools when it was stopped, and the result should say that it did not finish.`,
      )
    }
    return [
      reply({ ...delegate([...steps, { ...reply(), before }]), rule: STOPS, check, mayStop: true }),
    ]
  },
}

export const cases = [...earlier, ...delegations, oversteps]

export const checks: Checks = {
  's5.1': {
    'a subagent starts afresh, and only its answer comes back': everywhere(
      's5.1',
      { mode: 'default' },
      delegations,
      scene([afterSlowCommand]),
      scene([subagentFails]),
    ),
  },
  's5.2': {
    'a subagent can only read, and is stopped if it never finishes': scenario(
      's5.2',
      {},
      scene([oversteps, endless, ...delegations]),
      scene([twoBlocks]),
      scene([oversteps], afterSubagent),
    ),
    "a subagent does not start its parent's count of turns again": stating(
      's1.5: With `--max-turns N`, send at most N requests for one prompt',
      async (trial) => {
        trial.note('The model calls task in its second and fourth replies, and never stops.')
        const task = calling('task', { description: 'Look', prompt: 'Look.' })
        let turns = 0
        await trial.ask(
          'Go.',
          (request) => {
            if (!toolNames(request).includes('task')) return 'Found.'
            want(++turns <= 5, 'With --max-turns 5, the main conversation sent a sixth request.')
            return turns % 2 === 0 ? task : read('a.txt')
          },
          { args: ['--max-turns', '5'], mayFail: true },
        )
        want(
          turns >= 4,
          `With --max-turns 5, it stopped after ${turns} requests and a subagent's one.`,
        )
      },
    ),
    'the tools that read work in a subagent too': scenario(
      's5.1',
      { print: true, mode: 'none', cwd: 'relative' },
      scene(earlier, inSubagent),
      scene([readsFile], amongOthers, afterRetry, inSubagent),
    ),
    'questions are asked as before, after a subagent': scenario(
      's5.1',
      { mode: 'default' },
      scene(permissions, afterSubagent),
    ),
    ...mixed(
      's5.2',
      cases,
      [{ mode: 'accept-edits' }],
      scene([oversteps]),
      scene([pause], afterSubagent),
    ),
  },
}
