// s8: a session log, and --continue. The rules are in rules/log.ts and rules/history.ts.

import { permissions } from './cases/always.ts'
import { runsCommand } from './cases/commands.ts'
import { blankReplies, manyTurns, twoBlocks } from './s0.ts'
import { failsInMidTurn, readsFile, rounds } from './s1.ts'
import { subagentFails } from './s5.ts'
import { cases } from './s7.ts'
import {
  type Case,
  everywhere,
  mixed,
  readMissing,
  readNew,
  reply,
  scenario,
  scene,
} from './scenario/index.ts'
import { asksForSummary } from './scenario/model.ts'
import {
  afterBusySubagent,
  afterCompaction,
  afterHalfLine,
  afterKill,
  afterKillInReply,
  afterKillInSubagent,
  afterResume,
  afterSubagent,
  filling,
  SMALL_WINDOW,
} from './situations.ts'
import { type Checks, read, secret, stating, transcriptOf, want } from './support/index.ts'

const SMALL = { window: SMALL_WINDOW }
const LATEST =
  's8.2: With `--continue`, start from the history of the latest session in this working folder. Without it, start a new session.'

/** Both begin and end as a/app does, and they differ from each other only in punctuation. */
const [OTHER, EMPTY] = ['a/app-sub/app', 'a/app/sub/app']

const someCalls: Case = {
  name: 'a long result and an error',
  steps: (place) => [reply(readNew(place, 9000), readMissing(place))],
}
const twoCompactions: Case = {
  name: 'two compactions',
  steps: (place) => [...filling(place, 0.81), ...filling(place, 0.81), reply(readNew(place))],
}
const emptySummary: Case = {
  name: 'a summary that is empty',
  steps: (place) => filling(place, 0.81, { ...reply(readNew(place)), summary: 'is empty' }),
}
const atLimit: Case = {
  name: 'a turn that reaches --max-turns, and then --continue',
  steps: (place) =>
    rounds(3, true)
      .steps(place)
      .map((step) => (step.isAtLimit ? { ...step, restart: 'as it is' } : step)),
}

export const checks: Checks = {
  's8.1': {
    'each message is added to a JSONL log as it happens': everywhere(
      's8.1',
      SMALL,
      [someCalls, runsCommand, twoBlocks],
      scene([failsInMidTurn]),
    ),
  },

  's8.2': {
    'a session comes back as it was, compacted or not': scenario(
      's8.2',
      { ...SMALL, cwd: 'relative' },
      scene([someCalls, twoBlocks], afterSubagent),
      scene([failsInMidTurn]),
      scene([subagentFails]),
      scene([blankReplies, someCalls, emptySummary]),
      scene([readsFile], afterSubagent, afterResume),
      scene([twoCompactions]),
      scene([readsFile], afterCompaction, afterResume),
      scene([readsFile], afterResume, afterBusySubagent),
    ),
    "--continue goes on with this folder's latest session": stating(LATEST, async (trial) => {
      const [older, latest, other] = ['older', 'latest', 'other'].map((label) => secret(label))
      for (const folder of ['a/app', OTHER, EMPTY]) trial.write(`${folder}/`, '')
      trial.write('a/app/big.txt', `${'filler '.repeat(14)}.\n`.repeat(70))
      trial.note(
        `The runs, in order: ${older} in a/app; ${latest} with --cwd a/app; ${other} with --cwd ${OTHER}; --continue in a/app; --continue in ${EMPTY}, which has no session.`,
      )
      await trial.ask(older, [], { cwd: 'a/app' })
      const reads = Array(10).fill(read('big.txt'))
      const fresh = await trial.ask(latest, reads, { args: ['--cwd', 'a/app'] })
      want(
        !transcriptOf(fresh.requests[0]).includes(older),
        'A run without --continue sent an earlier session.',
      )
      await trial.ask(other, [], { args: ['--cwd', OTHER] })

      const args = ['--continue', '--context-window', `${SMALL_WINDOW}`]
      const { requests } = await trial.ask('Go on.', [], { cwd: 'a/app', args })
      const history = requests.map(transcriptOf).join('\n')
      want(!history.includes(other), `In a/app, --continue took the session of ${OTHER}.`)
      want(!history.includes(older), "--continue sent the older of this folder's two sessions.")
      want(
        history.includes(latest),
        '--continue lacks the session that was run with --cwd, from another folder.',
      )
      want(
        asksForSummary(requests[0]),
        `The session held 70,000 characters, and --continue had a window of ${SMALL_WINDOW}. It did not compact first.`,
        's6.1: Where there is no usage to go by, as after a compaction, estimate it all.',
      )

      const options = {
        cwd: EMPTY,
        args: ['--continue'],
        mayFail: true,
        maySendNothing: true,
      }
      for (const problem of [
        `Only other folders had sessions, and the program carried on. Does it take ${EMPTY} for ${OTHER}, or for a folder above it?`,
        'A second --continue carried on, in a folder with no session. Did the first leave an empty log?',
      ]) {
        const none = await trial.ask('Go on.', [], options)
        want(
          none.ending.exit !== 0 && none.requests.length === 0,
          problem,
          's8.2: If this folder has no session, exit with a code other than 0, and send no request.',
        )
      }
    }),
  },

  's8.3': {
    'a session that was killed can be continued': scenario(
      's8.3',
      { maxTurns: 3 },
      scene([readsFile], afterKill),
      scene([readsFile], afterKillInSubagent),
      scene([readsFile], afterKillInReply),
      scene([rounds(3, true)]),
      scene([manyTurns]),
      scene([atLimit]),
      scene([twoBlocks]),
    ),
    ...mixed(
      's8.3',
      cases,
      [{ ...SMALL, mode: 'default' }],
      scene([readsFile], afterKill, afterCompaction),
      scene(permissions, afterHalfLine),
    ),
  },
}
