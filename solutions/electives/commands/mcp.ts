// /mcp: shows what became of each server in .mcp.json.

import type { Command } from '../interaction/repl.ts'
import type { Screen } from '../interaction/screen.ts'
import { type Server, statusOf } from '../mcp/connect.ts'

export function mcpCommand(servers: Server[], screen: Screen): Command {
  const none = 'No MCP servers are running. List them in .mcp.json, and start with --trust.'
  return {
    name: 'mcp',
    help: 'Show the MCP servers and their tools',
    run: () => void screen.print(servers.map(describe).join('\n') || none),
  }
}

function describe(server: Server): string {
  const { name, tools, error = 'it has stopped' } = server
  if (statusOf(server).status === 'failed') return `${name}: failed (${error})`
  return `${name}: connected (${tools.map((tool) => tool.name).join(', ') || 'no tools'})`
}
