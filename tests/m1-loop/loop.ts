// Runs the loop alone, on replies and tools that a test makes up.
import { expect } from 'vitest'
import { awaited, exportsOf } from '../support/exports.ts'

export const use = (id: string) => ({ type: 'tool_use', id, name: 'look', input: {} })
export const words = { type: 'text', text: 'Well.' }
export const reply = (stop_reason: string, ...content: object[]) => ({ stop_reason, content })

interface Options {
  maxTurns?: number
  /** When the user presses Ctrl-C: the id of a call, or 'the request'. */
  interruptIn?: string
  /** Whether every call fails. */
  failing?: boolean
}

/** `ran` has the ids of the calls that ran, and `added` the messages that follow the prompt. */
export async function loop(replies: object[], options: Options = {}) {
  const { maxTurns = 10, interruptIn, failing } = options
  const { runAgent } = await exportsOf('core/agent.ts')
  const { Conversation, userSays } = await exportsOf('core/conversation.ts')
  const conversation = new Conversation({})
  conversation.append(userSays('Go.'))
  const user = new AbortController()
  const ran: string[] = []
  let asked = 0

  async function ask(_conversation: object, signal: AbortSignal) {
    user.signal.throwIfAborted()
    expect(asked < replies.length, 'the loop asked again when it should have returned').toBe(true)
    if (interruptIn === 'the request') user.abort()
    expect(signal?.aborted === user.signal.aborted, 'pass `signal` on to `ask`').toBe(true)
    return { role: 'assistant', ...replies[asked++] }
  }
  async function run({ id }: { id: string }) {
    ran.push(id)
    if (id === interruptIn) user.abort()
    return { type: 'tool_result', tool_use_id: id, content: 'Seen.', is_error: failing }
  }
  const agent = { conversation, ask, run, emit() {}, signal: user.signal, maxTurns }
  const stop = await awaited(runAgent(agent)).catch((error) => {
    if (error !== user.signal.reason) throw error
    return 'asked again after Ctrl-C'
  })
  return { stop, asked, ran, added: conversation.messages.slice(1) }
}
