// s9: an MCP client, and a hook.

import { join } from 'node:path'
import {
  bash,
  type Checks,
  call,
  quoted,
  type Reply,
  type Run,
  secret,
  type Trial,
  toolNames,
  want,
  wantError,
  wantOk,
  wantTool,
  write,
  YOLO,
} from './support/index.ts'

const SERVER = join(import.meta.dirname, 'support', 'mcp-server.js')
const RECEIVED = 'mcp-messages.jsonl'
const TRUSTED = { args: ['--trust', ...YOLO.args] }

/** Lists our server in .mcp.json. It gets `word` as an argument, and `value` in its environment. */
function addServer(trial: Trial, others: object = {}, ...moreArgs: string[]) {
  const [name, word, value] = [secret('db'), secret('word'), secret('value')]
  const server = {
    command: process.execPath,
    args: [SERVER, word, trial.dir, ...moreArgs],
    env: { VALUE: value },
  }
  trial.write('.mcp.json', { mcpServers: { ...others, [name]: server } })
  const tool = `mcp__${name}__lookup`
  return { tool, word, value, lookup: (key: string): Reply => call(tool, { key }) }
}

function wantConnected(trial: Trial, run: Run, tool: string): void {
  want(
    trial.exists(RECEIVED),
    'With --trust, the server in .mcp.json was never started. It should be, with its command, args and env.',
  )
  const methods = trial.read(RECEIVED).match(/(?<="method": ?")[^"]+/g) ?? []
  want(
    toolNames(run.requests[0]).includes(tool),
    `The first request does not offer ${tool}. The server was sent ${quoted(methods)}, and should be sent initialize, notifications/initialized and tools/list.`,
  )
}

function addHook(trial: Trial, matcher: string, command: string): void {
  trial.write('.agent/settings.json', {
    hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] },
  })
}

export const checks: Checks = {
  's9.1': {
    async "a server's tools are offered to the model, and it ends with the agent"(trial) {
      const { tool, word } = addServer(trial, {}, 'stubborn')
      const run = await trial.ask('Hello.', [], {
        ...TRUSTED,
        whenIdle: 'This server outlives its input, so the program should kill it at the end.',
      })
      wantConnected(trial, run, tool)
      const { description } = wantTool(run.requests[0], tool, ['key'])
      want(
        description?.includes(word),
        `The description of ${tool} is ${quoted(description)}. It should be the server's.`,
      )
      wantTool(run.requests[0], 'read_file', [])
    },
    async 'a server that does not start costs only its own tools'(trial) {
      const { tool } = addServer(trial, {
        missing: { command: './no-such-program' },
        quits: { command: 'false' },
      })
      wantConnected(trial, await trial.ask('Hello.', [], TRUSTED), tool)
    },
    async 'without --trust, no server is started'(trial) {
      addServer(trial)
      await trial.ask('Hello.', [], YOLO)
      want(
        !trial.exists(RECEIVED),
        'The server in .mcp.json was started without --trust. A project may come from anyone, so it should not be.',
      )
    },
  },

  's9.2': {
    async 'a call reaches the server, and each kind of answer reaches the model'(trial) {
      const { value, lookup } = addServer(trial)
      const key = secret('key')
      const [good, failed, rejected, died] = await trial.use(
        [key, 'fail', 'reject', 'die'].map(lookup),
        {
          ...TRUSTED,
          whenIdle:
            "It should take the response that has its request's id, and give up when the server's output ends.",
        },
      )
      wantOk(good, `${key} is`, value)
      wantError(failed, "the server's result has isError", value)
      wantError(rejected, 'the server answered with a JSON-RPC error', value)
      wantError(died, 'the server exited without answering')
    },
    async 'an MCP tool needs approval, as bash does'(trial) {
      const { tool, lookup } = addServer(trial)
      const run = await trial.ask('Look.', [lookup('a')], {
        args: ['--trust', '--mode', 'accept-edits'],
      })
      wantConnected(trial, run, tool)
      want(
        !trial.read(RECEIVED).includes('tools/call'),
        'In accept-edits mode, with nobody to ask, a call reached the server. It should be refused.',
      )
      wantError(run.results[0], 'it was refused')
    },
  },

  's9.3': {
    async 'a hook sees the call, and exit code 2 blocks it'(trial) {
      const reason = secret('reason')
      trial.write('reason.txt', reason)
      addHook(
        trial,
        'Bash',
        'tee -a hook-input.json | grep -q forbidden || exit 0; cat reason.txt >&2; exit 2',
      )
      const [blocked, other, allowed] = await trial.use(
        [bash('touch forbidden'), write('forbidden.txt'), bash('touch fine')],
        TRUSTED,
      )
      want(
        trial.exists('hook-input.json'),
        'A hook with the matcher "Bash" was not run for a call of bash. It should be, in the working folder.',
      )
      const input = trial.read('hook-input.json')
      for (const field of [
        /"hook_event_name":\s*"PreToolUse"/,
        /"tool_name":\s*"Bash"/,
        /"tool_input":\s*\{[^}]*"command":\s*"touch forbidden"/,
      ]) {
        want(
          field.test(input),
          `The hook's stdin was ${quoted(input)}. It should be JSON with hook_event_name "PreToolUse", tool_name "Bash" and the call's tool_input.`,
        )
      }
      want(
        !trial.exists('forbidden'),
        'The hook exited with 2, and the command ran. It should be blocked, even in yolo mode.',
      )
      wantError(blocked, 'a hook blocked it', reason)
      want(
        !other.isError,
        'A hook with the matcher "Bash" blocked write_file. It should run only for the tools that it matches.',
      )
      wantOk(allowed)
    },
    async 'a hook runs only with --trust, and any other exit code blocks nothing'(trial) {
      addHook(trial, 'Write|Bash', 'touch hook-ran; exit 1')
      await trial.use([bash('true')])
      want(
        !trial.exists('hook-ran'),
        'A hook was run without --trust. A project may come from anyone, so it should not be.',
      )
      const [result] = await trial.use([bash('true')], TRUSTED)
      want(
        trial.exists('hook-ran'),
        'A hook with the matcher "Write|Bash" was not run for a call of bash. It should be.',
      )
      want(
        !result.isError,
        'The hook exited with 1, and the call was blocked. Only exit code 2 should block.',
      )
    },
  },
}
