// m9: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm9',
  folder: 'm9-mcp',
  title: "Other people's tools",
  summary:
    "MCP servers add tools, and hooks add rules that always run. Both use Claude Code's formats.",
  ideas: ['hooks/around-tool.ts', 'hooks/around-turn.ts'],
  changes: [
    'app.ts',
    'chat.ts',
    'core/tool.ts',
    'interaction/terminal.ts',
    'lib/json.ts',
    'package.json',
    'permissions/gate.ts',
    'permissions/policy.ts',
    'permissions/rules.ts',
    'permissions/settings.ts',
    'pipeline.ts',
  ],
  tasks: [
    {
      id: 'm9.1',
      title: 'Connect to a server',
      file: 'mcp/connect.ts',
      blanks: {
        connect: {
          brief:
            'Connect the client to the transport and list its tools, each within `limits`. If either fails, close the client and return the reason as `error`.',
          code: "return todo<Connection>('m9.1')",
        },
      },
      hints: [
        "A server is someone else's program. It may crash, or say nothing at all, and the agent must start anyway.",
        'In a try: `client.connect`, then `client.listTools`, passing `limits` as the second argument of each. In the catch: `client.close`, and return no tools.',
      ],
    },
    {
      id: 'm9.2',
      title: 'Adapt a tool',
      file: 'mcp/adapt.ts',
      blanks: {
        adapt: {
          brief:
            "Return a Tool that shows the model the server's description and its `safeSchema`, and runs through `client.callTool`. A result marked `isError` is a failure.",
          code: "throw new Error(todo('m9.2', 'it has not been adapted.'))",
        },
      },
      hints: [
        'The model and the server know this tool by different names. And how much can you know about what it does?',
        "Use `z.looseObject({})` as the schema and put the real one in `jsonSchema`. In `execute`, call with the remote name and the context's signal, then return or throw `textOfResult`.",
      ],
    },
    {
      id: 'm9.3',
      title: 'Write a server',
      file: 'mcp/notes-server.ts',
      blanks: {
        server: {
          brief:
            'Answer initialize, ping, tools/list and tools/call. The lesson shows each on the wire.',
          code: "return todo<Answer>('m9.3')",
        },
      },
      hints: [
        'There are two ways to fail: the request made no sense, or the tool ran and has bad news for the model.',
        'Branch on `method`. `initialize` gives a protocol version, `capabilities: { tools: {} }` and `serverInfo`. A call returns `content`, a list of text blocks, with `isError` for bad input.',
      ],
    },
    {
      id: 'm9.4',
      title: 'Run a hook',
      file: 'hooks/run.ts',
      blanks: {
        'run-hook': {
          brief:
            'Spawn `program` with `args`, `cwd` and `env`. Send the payload as JSON on stdin, and return how it ended and what it printed. Kill it at its timeout or on `signal`.',
          code: "return todo<ProcessResult>('m9.4')",
        },
      },
      hints: [
        'This is your bash tool again, except that the child has input. One hook reads all of it, and another reads none.',
        'Spawn detached, `collect` both streams, and `end` stdin with the JSON, ignoring its errors. Use `killGroup` for the timer and the signal. Await `exited`, kill whatever it left behind, then await `drained`.',
      ],
    },
    {
      id: 'm9.5',
      title: "Act on a hook's answer",
      file: 'hooks/answer.ts',
      blanks: {
        answer: {
          brief:
            'Exit code 2 blocks, with stderr as the reason. Otherwise `json`, if there is any, says what to do. The lesson has the table.',
          code: "return todo<HookAnswer>('m9.5', {})",
        },
      },
      hints: [
        'A hook that objects and a hook that broke are different things, and only one of them stops the agent.',
        'Exit code 2 first. With no JSON: a failure is a `message`, and plain output is `context` for a prompt alone. With JSON, copy each field to its place in the answer.',
      ],
    },
  ],
}
