// s9: an MCP client, and hooks. The servers and the hooks are in support/extensions.ts.

import { ALWAYS, remembering } from './cases/always.ts'
import { commands, runsCommand } from './cases/commands.ts'
import { writes } from './cases/files.ts'
import { BLOCKS, beforeQuestion, hooks, logOf } from './cases/hooks.ts'
import { NOBODY, refused } from './cases/permissions.ts'
import { failsWith, twoBlocks } from './s0.ts'
import { readsFile, rounds } from './s1.ts'
import { cases as earlier, unknownTool } from './s7.ts'
import {
  asksAboutCommands,
  type Call,
  type Case,
  call,
  delegate,
  everywhere,
  fails,
  holds,
  mixed,
  type Place,
  reply,
  scenario,
  scene,
  works,
} from './scenario/index.ts'
import { afterResume, inNextTurn, SMALL_WINDOW } from './situations.ts'
import {
  addHooks,
  addServers,
  BLOCKED,
  HOOK_LOG,
  MCP_LOG,
  MCP_TOOLS,
  MCP_VALUE,
} from './support/extensions.ts'
import {
  type Checks,
  call as calling,
  occurrences,
  resultsOf,
  secret,
  stating,
  want,
  wantError,
} from './support/index.ts'

const [LOOKUP, LOOK_AGAIN, PLAIN] = MCP_TOOLS
const TRUST = { trust: true }

const CALLS = 's9.2: "method":"tools/call","params":{"name":"add_note","arguments":{"text":"hi"}}'
const HOLDS = 's9.2: The tool result holds every text of `content`.'
const ENV =
  's9.1: `args` and `env` are optional, and `env` adds to the environment that your `bash` tool gives its commands.'
const ERRS = 's9.2: Each of these is an error result'
const NEEDS_APPROVAL = 's9.2: An MCP tool needs approval, as `bash` does.'

function unsent(
  place: Place,
  rule: string,
  tool: string,
  answer: string | null,
  key = secret('key'),
): Call {
  const asked = call(rule, tool, { key }, holds())
  const sent = () =>
    logOf(place, MCP_LOG)
      .split('\n')
      .some((line) => line.includes(key) && line.includes('tools/call'))
  return refused(asked, answer, () =>
    want(!sent(), `The refused call of ${tool} reached the server.`),
  )
}

const calls: Case[] = [
  {
    name: 'three tools of two servers',
    steps() {
      const key = secret('key')
      const input = { key, more: [1, 2] }
      return [
        reply(
          call(
            HOLDS,
            LOOKUP,
            input,
            works(CALLS, holds(`my db lookup ${key} [1,2] é😀`, 'VALUE', 'call ')),
          ),
          call(HOLDS, LOOK_AGAIN, input, works(CALLS, holds(`my db look__again ${key}`))),
          call(HOLDS, PLAIN, input, works(CALLS, holds(`plain lookup ${key}`))),
        ),
      ]
    },
  },
  {
    name: 'the same MCP call twice in a reply, and once more',
    steps(place) {
      const key = secret('key')
      const again = (times: number) =>
        call('s1.3: Answer them all, in order', PLAIN, { key }, () => {
          const sent = occurrences(logOf(place, MCP_LOG), key)
          want(sent === times, `Of ${times} identical calls, ${sent} reached the server.`)
        })
      return [reply(again(2), again(2)), reply(again(3))]
    },
  },
  {
    name: "each server's environment",
    steps: (place) => [
      reply(
        call(
          ENV,
          LOOKUP,
          { key: secret('key') },
          holds(`VALUE ${MCP_VALUE}, key unset, HOME /its-own`),
        ),
        call(ENV, PLAIN, { key: secret('key') }, holds('VALUE unset, key unset, HOME set')),
        call('s9.1: Start each in the working folder', PLAIN, { key: place.name }, () =>
          want(
            logOf(place, MCP_LOG).includes(place.name),
            'The server is running in another folder.',
          ),
        ),
      ),
    ],
  },
  {
    name: 'isError, a JSON-RPC error, and then a good call',
    steps() {
      const [failed, rejected, good] = ['fail', 'reject', 'key'].map((label) => secret(label))
      return [
        reply(
          call(
            ERRS,
            LOOKUP,
            { key: failed },
            fails("the server's result has isError", `lookup ${failed}`, MCP_VALUE),
          ),
          call(
            ERRS,
            LOOKUP,
            { key: rejected },
            fails('the server sent an error', `Rejected: ${rejected}`),
          ),
          call(HOLDS, LOOKUP, { key: good }, holds(`lookup ${good}`)),
        ),
      ]
    },
  },
]

const noisy: Case = {
  name: 'a server that prints 150,000 characters on its stderr, and a notification of 100,000',
  steps: () => [reply(call(HOLDS, PLAIN, { key: 'noisy' }, holds('plain lookup noisy')))],
}

const dies: Case = {
  name: 'a server that exits in a call, and later calls of it and of another',
  steps: () => [
    reply(call(ERRS, LOOKUP, { key: 'die' }, fails('the server exited without answering'))),
    reply(
      call(
        's9.1: If it exits later, keep offering its tools, because the list must not change during a conversation. A call to one gets an error result.',
        LOOK_AGAIN,
        { key: 'a' },
        fails('its server has exited'),
      ),
      call(HOLDS, PLAIN, { key: 'a' }, holds('plain lookup a')),
    ),
  ],
}

/** Once in a run, since a program may take "always" to cover every call of that tool. */
const always = remembering('other MCP tools after "always" to one', asksAboutCommands, (place) => {
  const key = secret('key')
  const approved = (answer: string | null): Call => ({
    ...call(ALWAYS, LOOKUP, { key }, holds(`lookup ${key}`)),
    answer,
  })
  const other = (tool: string) =>
    refused(call(ALWAYS, tool, { key }, holds()), `n ${secret()}`, () => {})
  return [
    reply(
      unsent(place, NEEDS_APPROVAL, LOOKUP, `n ${secret('reason')}`),
      approved('y'),
      approved('a'),
    ),
    reply(approved(null), other(LOOK_AGAIN), other(PLAIN)),
  ]
})

const unattended: Case = {
  name: 'an MCP call with nobody to ask, and one from a subagent',
  steps: (place) => [
    reply(
      unsent(place, NOBODY, LOOKUP, null),
      delegate([reply(unsent(place, NEEDS_APPROVAL, PLAIN, null))]),
    ),
  ],
}

export const checks: Checks = {
  's9.1': {
    'the servers that start are offered, and end with the program': scenario(
      's9.1',
      { ...TRUST, cwd: 'relative' },
      scene([readsFile, unknownTool]),
      scene([twoBlocks], afterResume),
    ),
    'they end with it after an error too': scenario(
      's9.1',
      { ...TRUST, print: true },
      scene([failsWith(401)]),
    ),
    'and at the limit of turns': scenario(
      's9.1',
      { ...TRUST, print: true, maxTurns: 1 },
      scene([rounds(1, true)]),
    ),
    'and when there is no session to continue': stating(
      's9.1: Kill the servers before you exit.',
      async (trial) => {
        addServers(trial, trial)
        const { ending } = await trial.ask('Hello.', [], {
          args: ['--trust', '--continue'],
          mayFail: true,
          maySendNothing: true,
        })
        want(
          ending.exit !== 0,
          'With --continue and no session, the program exited with 0.',
          's8.2: If this folder has no session, exit with a code other than 0, and send no request.',
        )
      },
    ),
    'without --trust, no server or hook is started': stating(
      's9.1: A project may have come from anyone, so ignore both files unless the flag `--trust` is given.',
      async (trial) => {
        addServers(trial, trial)
        addHooks(trial, trial)
        await trial.ask('Hello.', [calling('bash', { command: 'true' })], {
          args: ['--mode', 'yolo'],
        })
        want(!trial.exists(MCP_LOG), 'A server was started without --trust.')
        want(!trial.exists(HOOK_LOG), 'A hook was run without --trust.')
      },
    ),
  },

  's9.2': {
    'a call reaches the server, and each kind of answer reaches the model': everywhere(
      's9.2',
      { ...TRUST, cwd: 'relative', window: SMALL_WINDOW },
      calls,
      scene([noisy, dies]),
      scene([twoBlocks]),
    ),
    'an MCP tool needs approval, as bash does': scenario(
      's9.2',
      { ...TRUST, mode: 'accept-edits' },
      scene(calls),
      scene([always], inNextTurn),
    ),
    'with nobody to ask, it is refused': scenario(
      's9.2',
      { ...TRUST, print: true, mode: 'none' },
      scene([unattended]),
    ),
  },

  's9.3': {
    'each hook that matches sees the call, and exit code 2 blocks it': everywhere(
      's9.3',
      { ...TRUST, mode: 'default', cwd: 'relative' },
      [beforeQuestion, ...hooks],
      scene([writes[0], runsCommand, calls[0], hooks[0]]),
    ),
    'a hook blocks with -p too, in a project with no servers': stating(BLOCKS, async (trial) => {
      const word = secret('word')
      addHooks(trial, trial)
      trial.write(BLOCKED, `${word}\n`)
      trial.note('There is no .mcp.json.')
      const command = `touch ${word}`
      const args = ['--trust', '--mode', 'accept-edits']
      const run = await trial.ask('Go.', [calling('bash', { command })], { args })
      const [result] = run.requests.flatMap(resultsOf)
      want(result, 'The program never sent the result of the call.')
      wantError(result, 'a hook exits with 2 for it', word.toUpperCase())
    }),
    ...mixed(
      's9.3',
      [...earlier, ...calls, ...hooks],
      [{ ...TRUST, window: SMALL_WINDOW }],
      scene([hooks[0], calls[0], commands[1]], afterResume),
    ),
  },
}
