// s9: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's9',
  name: 's9-mcp',
  title: 'MCP and hooks',
  summary: "Speak JSON-RPC to other people's tools, and let a hook block a call.",
  tasks: [
    {
      id: 's9.1',
      title: 'Connecting',
      brief: 'With --trust, start the servers in .mcp.json and offer their tools.',
      hints: [
        'An MCP server is a child process that reads a line of JSON and writes one back. The id pairs a response with its request.',
        'Write `request`: send a line with a new id, then read lines until one has that id, and throw if the output ends. Send initialize, notifications/initialized and tools/list. Catch a failure for each server, and kill them all at the end.',
      ],
      code: ['readIfTrusted', 'connect', 'mcpTools'],
    },
    {
      id: 's9.2',
      title: 'Calling',
      brief: "Send a call of a server's tool to that server, and return its answer.",
      hints: [
        'Make each remote tool one of your own, and your loop, your permissions and your error handling need no change.',
        "Give it the risk of bash. Its `run` sends tools/call with the server's own name for the tool, joins the text of the content, and throws if isError is set.",
      ],
      code: ['connect'],
    },
    {
      id: 's9.3',
      title: 'A PreToolUse hook',
      brief: 'With --trust, run matching hooks before a call. Exit code 2 blocks it.',
      hints: [
        'A hook is a command with JSON on its stdin. All that you need from it is its exit code and its stderr.',
        'Read the settings once. Before the permission check, find the groups whose matcher fits the name, with bash as "Bash". Run each command in a shell. On exit code 2, throw an error that holds its stderr.',
      ],
      code: ['preToolUse', 'runTool'],
    },
  ],
}
