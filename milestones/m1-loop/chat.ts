import { type Run, runCall } from './core/calls.ts'
import { Conversation } from './core/conversation.ts'
import type { Emit } from './core/events.ts'
import type { Ask } from './core/model.ts'
import { describeTool, type Tool } from './core/tool.ts'
import { takeTurn } from './core/turn.ts'
import type { App } from './interaction/repl.ts'
import { listDirectoryTool } from './tools/list-directory.ts'
import { readFileTool } from './tools/read-file.ts'

/** What a conversation takes from the process. */
export interface Services {
  cwd: string
  home: string
  maxTurns: number
  ask: Ask
  emit: Emit
}

export function startChat(services: Services) {
  const { cwd, home, maxTurns, ask, emit } = services

  const tools: Tool[] = [readFileTool, listDirectoryTool]
  const conversation = new Conversation({ tools: tools.map(describeTool) })

  const turn: App['turn'] = (prompt, signal) => {
    const ctx = { cwd, home, signal }
    const run: Run = (call) => runCall(call, tools, ctx)
    return takeTurn(prompt, { conversation, ask, run, emit, signal, maxTurns })
  }
  return { turn }
}
