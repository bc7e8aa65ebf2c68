// Prompt caching. Each request repeats the one before, and the API will read that part back
// cheaply if we put a cache breakpoint, `cache_control`, where it ends.
import type Anthropic from '@anthropic-ai/sdk'
import type { History, Message } from '../core/conversation.ts'

type Prompt = Pick<Anthropic.MessageStreamParams, 'system' | 'messages'>

const MARK = { cache_control: { type: 'ephemeral' } } as const

/** The prompt with its breakpoints. The stored history gets none: a request may hold only four. */
export function withCacheBreakpoints(system: string | undefined, messages: History): Prompt {
  // #region m4.4 cache-marks
  // The API looks only 20 blocks back from a breakpoint, and one round of many calls can add more
  // than that. So we also put one where the last request ended.
  const ends = messages.filter(({ role }) => role === 'user').slice(-2)
  const mark = ({ role, content }: Message): Message => {
    const last = content.length - 1
    return { role, content: content.with(last, { ...content[last], ...MARK }) }
  }
  return {
    // Tools come before the system prompt, so this covers both, and outlasts /clear.
    system: system ? [{ type: 'text', text: system, ...MARK }] : undefined,
    messages: messages.map((message) => (ends.includes(message) ? mark(message) : message)),
  }
  // #endregion
}
