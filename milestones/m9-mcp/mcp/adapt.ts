// Makes a server's tool into one of ours. After this, nothing else knows the difference.
import type { CallToolResult, Client, Tool as McpTool } from '@modelcontextprotocol/client'
import { z } from 'zod'
import type { Emit } from '../core/events.ts'
import { orLeaveOut } from '../core/leave-out.ts'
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
  const text = parts.join('\n')
  // Servers often repeat the structure as text, for older clients.
  const json = JSON.stringify(structuredContent) ?? ''
  const [only, ...others] = Object.values(structuredContent ?? {})
  const isRepeat = (only === text && others.length === 0) || squash(text).includes(squash(json))
  return isRepeat ? text : `${text}\n${json}`.trimStart()
}

const squash = (text: string): string => text.replace(/\s/g, '')

/** The same tool, on a server that may lose its connection. */
function reconnecting(name: string, remote: McpTool, server: Server): Tool {
  const current = () => adapt(name, remote, server.client)
  return {
    ...current(),
    // We cannot know what a server touches, so its tools are judged by their names alone.
    effects: () => [],
    async execute(input: Record<string, unknown>, ctx) {
      if (!server.client.transport) await server.restart(ctx.signal)
      const call = () => current().execute(input, ctx)
      try {
        return await call()
      } catch (error) {
        // Only an expired HTTP session tells us that the call did not run, and so can be repeated.
        const { status, message } = Object(error)
        const isExpired = status === 404 || (status === 400 && /session/i.test(message))
        if (isExpired) return server.restart(ctx.signal).then(call)
        if (server.client.transport) throw error
        const lost = 'The server stopped, so the call may or may not have run.'
        throw new Error(`${lost} The next call restarts it.\n${server.log}`)
      }
    },
  }
}

export function adaptAll(servers: Server[], emit: Emit): Tool[] {
  const adapted = new Map<string, Tool>()
  for (const server of servers) {
    for (const remote of server.tools) {
      orLeaveOut(`${server.name}'s tool ${remote.name}`, emit, () => {
        const name = safeName(server.name, remote.name, adapted)
        adapted.set(name, reconnecting(name, remote, server))
      })
    }
  }
  return [...adapted.values()]
}
