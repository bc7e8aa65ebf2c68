// The situations in which every rule must still hold. Each is put round the last steps of some cases.

import { INTERRUPTED } from './rules/turn.ts'
import { counted, delegate, fails, readMissing, readNew, reply } from './scenario/calls.ts'
import type { Place } from './scenario/place.ts'
import type { Call, Case, Settings, Situation, Step } from './scenario/types.ts'
import { dropped, httpError, secret, streamError, truncated, wantError } from './support/index.ts'
import { disconnected } from './support/trial.ts'

export const SMALL_WINDOW = 20_000
/** A program may give its subagents a low limit of turns. */
const SUBAGENT_STEPS = 3
const FAULTS = [streamError(), httpError(529), truncated(), httpError(429), dropped(), disconnected]

const isChat = ({ print }: Settings): boolean => !print
const hasSmallWindow = ({ window }: Settings): boolean => window === SMALL_WINDOW
const outlivesProcess = ({ needsMemory }: Case): boolean => !needsMemory

export const amongOthers: Situation = {
  name: 'in a reply with other calls, after one that fails',
  from: 's1.4',
  around: (steps, place) =>
    steps.map((step) =>
      step.calls.length === 0
        ? step
        : {
            ...step,
            calls: [readMissing(place), ...step.calls, readNew(place)],
            texts: [secret('text'), secret('between')],
          },
    ),
}

/** Only two steps meet an error, because each costs a wait. */
export const afterRetry: Situation = {
  name: 'after a retry',
  from: 's0.4',
  around: (steps) =>
    steps.map((step, at) =>
      at < 2 ? { ...step, faults: [FAULTS[(steps.length + at) % FAULTS.length]] } : step,
    ),
}

export const inSubagent: Situation = {
  name: 'in a subagent',
  from: 's5.1',
  admits: ({ onlyReads }) => !!onlyReads,
  around(steps) {
    const parts: Step[] = []
    for (let at = 0; at < steps.length; at += SUBAGENT_STEPS) {
      const part = steps.slice(at, at + SUBAGENT_STEPS)
      parts.push({ ...reply(delegate(part)), case: part.length === 1 ? part[0].case : undefined })
    }
    return parts
  },
}

export const afterSubagent: Situation = {
  name: 'after a subagent',
  from: 's5.1',
  around: (steps, place) => [reply(delegate([reply(readNew(place))])), ...steps],
}

/** Four rounds to drop, and then one whose usage is `share` of the window. */
export function filling(place: Place, share: number, last?: Step): Step[] {
  const older = Array.from({ length: 4 }, () => reply(readNew(place, 2000)))
  return [...older, { ...(last ?? reply(readNew(place), readMissing(place))), share }]
}

export const afterCompaction: Situation = {
  name: 'after a compaction',
  from: 's6.3',
  fits: hasSmallWindow,
  admits: ({ needsHistory }) => !needsHistory,
  around: (steps, place) => [...filling(place, 0.81), ...steps],
}

export const afterBusySubagent: Situation = {
  name: 'after a subagent that retried and compacted',
  from: 's6.3',
  fits: hasSmallWindow,
  around(steps, place) {
    const [first, ...rest] = filling(place, 0.81)
    return [reply(delegate([{ ...first, faults: [streamError()] }, ...rest])), ...steps]
  },
}

export const inNextTurn: Situation = {
  name: 'in the next turn',
  from: 's0.3',
  fits: isChat,
  around: (steps) => [reply(), ...steps],
}

export const afterFailure: Situation = {
  name: 'after a prompt that failed',
  from: 's0.4',
  fits: isChat,
  // A program may roll the failed turn back, so that turn holds nothing of the case.
  around: (steps) => [reply(), { ...reply(), error: 400 }, ...steps],
}

/**
 * From the innermost to the outermost. A sweep tries those of a group together, and a failure is then
 * tried in each alone. Those below start the program again, so a check names them.
 */
export const GROUPS = [
  [amongOthers, afterRetry],
  [inSubagent],
  [afterSubagent, afterCompaction, afterBusySubagent],
  [inNextTurn, afterFailure],
]

export const afterResume: Situation = {
  name: 'after --continue',
  from: 's8.2',
  admits: outlivesProcess,
  around: (steps) => [{ ...reply(), restart: 'as it is' }, ...steps],
}

export const afterHalfLine: Situation = {
  name: 'after --continue, with half a line at the end of the log',
  from: 's8.3',
  admits: outlivesProcess,
  around: (steps) => [{ ...reply(), restart: 'with half a line' }, ...steps],
}

/** The page does not say whether it is an error. The API sees to it that there is a result. */
const anyResult = (call: Call): Call => ({ ...call, check() {} })

export const afterKill: Situation = {
  name: 'after a kill in the second of three calls, with half a line at the end of the log',
  from: 's8.3',
  admits: outlivesProcess,
  around(steps, place) {
    const { command, times, wantRuns } = counted(place, '; sleep 60')
    const running: Call = {
      name: 'bash',
      input: { command },
      rule: `${INTERRUPTED} Do not run the call again.`,
      check(result) {
        wantError(result, 'it was interrupted')
        wantRuns(1)
      },
    }
    const calls = [anyResult(readNew(place)), running, anyResult(readNew(place))]
    return [{ calls, killWhen: () => times() > 0, restart: 'with half a line' }, ...steps]
  },
}

export const afterKillInSubagent: Situation = {
  name: 'after a kill while a subagent ran',
  from: 's8.3',
  admits: outlivesProcess,
  around(steps, place) {
    const task = delegate([reply(readNew(place)), { calls: [], hangs: true, killWhen: () => true }])
    const killed = { ...task, rule: INTERRUPTED, check: fails('it was interrupted'), mayStop: true }
    // So the reply does not end with its call.
    const texts = [secret('text'), secret('after')]
    return [{ calls: [killed], texts, restart: 'as it is' }, ...steps]
  },
}

export const afterKillInReply: Situation = {
  name: 'after a kill while a reply was on its way',
  from: 's8.3',
  admits: outlivesProcess,
  around: (steps, place) => [
    reply(readNew(place)),
    { calls: [], hangs: true, killWhen: () => true, restart: 'as it is' },
    ...steps,
  ],
}
