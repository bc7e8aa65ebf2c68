// Reading a reply: why it ended, and how much of it the API will accept in a later request.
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
