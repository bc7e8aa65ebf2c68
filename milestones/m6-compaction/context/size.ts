// How full the context is. The API counts each request exactly; we guess only at what came since.
import type Anthropic from '@anthropic-ai/sdk'
import type { Conversation } from '../core/conversation.ts'
import { todo } from '../todo.ts'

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
  // Use the report's counts for the setup and the messages that it covers, and `estimate` for the
  // rest. Count nothing twice. There may be no report, and any count may be missing.
  return todo<number>('m6.1')
  // #endregion
}

/** A first guess at a model's window. If it is too high, the API's error will correct it. */
export function windowOf(model: string): number {
  if (!model.startsWith('claude-')) return 128_000
  return /-4-5\b/.test(model) ? 200_000 : 1_000_000
}
