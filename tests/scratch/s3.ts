// s3: modes, questions and "always".

import { ALWAYS, always, alwaysInFailedTurn, permissions } from './cases/always.ts'
import { atEndOfInput, questions, unattended } from './cases/permissions.ts'
import { searches } from './cases/searches.ts'
import { readsFile } from './s1.ts'
import { cases as earlier } from './s2.ts'
import { everywhere, mixed, scenario, scene } from './scenario/index.ts'
import { amongOthers } from './situations.ts'
import { type Checks, call as calling, stating, want } from './support/index.ts'

export const cases = [...earlier, ...permissions]

const modeScenes = [
  scene([unattended, readsFile, searches[0], searches[3]]),
  scene([unattended], amongOthers),
]

export const checks: Checks = {
  's3.1': {
    'with no --mode, only reads are free': scenario(
      's3.1',
      { print: true, mode: 'none' },
      ...modeScenes,
    ),
    'accept-edits also lets files be written': scenario(
      's3.1',
      { print: true, mode: 'accept-edits' },
      ...modeScenes,
    ),
    'an unknown mode is an error': stating(
      's3.1: If `--mode` is none of these three, exit with a code other than 0 before you send a request.',
      async (trial) => {
        const options = { args: ['--mode', 'accept'], mayFail: true, maySendNothing: true }
        const run = await trial.chat(['Hello.'], [], options)
        want(
          run.ending.exit !== 0 && run.requests.length === 0,
          `With --mode accept, the program sent ${run.requests.length} requests and exited with ${run.ending.exit}.`,
        )
      },
    ),
  },
  's3.2': {
    'the next line answers, and a refusal goes back with its reason': everywhere(
      's3.2',
      { mode: 'default' },
      questions,
      scene([atEndOfInput]),
    ),
  },
  's3.3': {
    '"always" covers that command or that file, and no other': everywhere(
      's3.3',
      { mode: 'none', cwd: 'relative' },
      always,
      scene([alwaysInFailedTurn]),
    ),
    'it ends with the conversation': stating(ALWAYS, async (trial) => {
      const script = [calling('bash', { command: 'echo ran | tee -a count.txt' })]
      await trial.chat(['Go.', 'a'], script)
      trial.write('count.txt', '')
      await trial.ask('Go.', script)
      want(
        !trial.read('count.txt'),
        'After "always" in one run, the command ran unasked in the next.',
      )
    }),
    ...mixed('s3.3', cases, [{ mode: 'accept-edits' }], scene(permissions)),
  },
}
