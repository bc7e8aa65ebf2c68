// Makes a server's tool into one of ours. After this, nothing else knows the difference.
import type { CallToolResult, Client, Tool as McpTool } from '@modelcontextprotocol/client'
import { z } from 'zod'
import { messageOf } from '../core/errors.ts'
import type { Emit } from '../core/events.ts'
import type { Tool } from '../core/tool.ts'
import type { Server } from './connect.ts'
import { safeName, safeSchema } from './safe.ts'
import { todo } from '../todo.ts'

const CALL_TIMEOUT_MS = 600_000

/** `remote` as a tool called `name`. Throws if the API would refuse its schema. */
function adapt(name: string, remote: McpTool, client: Client): Tool<Record<string, unknown>> {
  // #region m9.2 adapt
  // Return a Tool that shows the model the server's description and input schema, in a form that
  // the API accepts. It passes any object on to the server, and needs approval whatever the server
  // claims. A result marked `isError` is a failure.
  throw new Error(todo('m9.2', 'it has not been adapted.'))
  // #endregion
}

/** Our results are text, so anything else is named and not sent. */
function textOfResult({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text
    if (part.type === 'resource' && 'text' in part.resource) return part.resource.text
    return part.type === 'resource_link' ? part.uri : `[${part.type} content, not shown]`
  })
  return parts.join('\n') || (JSON.stringify(structuredContent) ?? '')
}

export function adaptAll(servers: Server[], emit: Emit): Tool[] {
  const adapted = new Map<string, Tool>()
  for (const { name: server, client, tools } of servers) {
    for (const remote of tools) {
      try {
        const name = safeName(server, remote.name, adapted)
        // We cannot know what a server touches, so its tools are judged by their names alone.
        adapted.set(name, { ...adapt(name, remote, client), effects: () => [] })
      } catch (error) {
        emit({
          type: 'notice',
          text: `Left out ${server}'s tool ${remote.name}: ${messageOf(error)}`,
        })
      }
    }
  }
  return [...adapted.values()]
}
