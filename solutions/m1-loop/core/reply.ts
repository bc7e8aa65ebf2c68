// Reading a reply: why it ended, and how much of it the API will accept in a later request.
import { randomUUID } from 'node:crypto'
import type Anthropic from '@anthropic-ai/sdk'

/** Why a turn ended. */
export type Stop = 'done' | 'cut_off' | 'refused' | 'interrupted' | 'max_turns'

export function stopOf(reply: Anthropic.Message): Stop {
  switch (reply.stop_reason) {
    case 'max_tokens':
    case 'model_context_window_exceeded':
      return 'cut_off'
    case 'refusal':
    case 'schema_enforcement_failed':
      return 'refused'
    default:
      return 'done'
  }
}

export function isThinking(block: Anthropic.ContentBlockParam): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking'
}

/** The API may send blank text, or end on thinking, yet it refuses both in a later request. */
export function sendable(content: Anthropic.ContentBlockParam[]): Anthropic.ContentBlockParam[] {
  const blocks = content.filter((block) => block.type !== 'text' || block.text.trim() !== '')
  return blocks.slice(0, blocks.findLastIndex((block) => !isThinking(block)) + 1)
}

/** The API can send a reply that it rejects if you send it back in the history. This one it accepts. */
export function repairReply(
  reply: Anthropic.Message,
  history: readonly { content: Anthropic.ContentBlockParam[] }[],
): Anthropic.Message {
  // Thinking is signed, so it cannot be repaired.
  const kept = reply.content.filter(
    (each) => each.type !== 'thinking' || each.thinking.isWellFormed(),
  )
  const content = wellFormed(kept)
  const earlier = history.flatMap((message) => message.content)
  const ids = new Set(earlier.map((block) => block.type === 'tool_use' && block.id))
  for (const call of content.filter((block) => block.type === 'tool_use')) {
    if (ids.has(call.id) || !/^[\w-]+$/.test(call.id ?? '')) call.id = `toolu_${randomUUID()}`
    ids.add(call.id)
    call.name ||= 'unnamed'
    if (!call.input || typeof call.input !== 'object' || Array.isArray(call.input)) call.input = {}
  }
  return { ...reply, content }
}

/** A copy with no half of an emoji in any string. One of those gets every later request refused. */
export function wellFormed<T>(value: T): T {
  // JSON.stringify writes a lone surrogate as an escape, and a whole pair as itself.
  const json = JSON.stringify(value).replace(
    /(\\\\)|\\ud[89a-f]../g,
    (_, slash) => slash ?? '\ufffd',
  )
  return JSON.parse(json)
}
