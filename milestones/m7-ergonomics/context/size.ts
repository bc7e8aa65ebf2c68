// How full the context is. The API counts each request exactly; we guess only at what came since.
import type Anthropic from '@anthropic-ai/sdk'
import type { Conversation } from '../core/conversation.ts'

export const BYTES_PER_TOKEN = 4

/** What the API said of the last request, which some compatible servers leave out or set to zero.
 * It covers the first `counted` messages, the reply included. */
export type Report = { usage?: Partial<Anthropic.Usage>; counted: number }

/** A rough count of the tokens in anything that a request could hold. */
export function estimate(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value) ?? '') / BYTES_PER_TOKEN)
}

/** The size of the next request, in tokens. */
export function contextSize({ setup, messages }: Conversation, report?: Report): number {
  // #region m6.1 size
  const { usage, counted = 0 } = report ?? {}
  // input_tokens alone is only the part that missed the cache, which is almost nothing.
  const input =
    (usage?.input_tokens ?? 0) +
    (usage?.cache_creation_input_tokens ?? 0) +
    (usage?.cache_read_input_tokens ?? 0)
  if (input === 0) return estimate(setup) + estimate(messages)
  return input + (usage?.output_tokens ?? 0) + estimate(messages.slice(counted))
  // #endregion
}

/** A first guess at a model's window. If it is too high, the API's error will correct it. */
export function windowOf(model: string): number {
  if (!model.startsWith('claude-')) return 128_000
  return /-4-5\b/.test(model) ? 200_000 : 1_000_000
}
