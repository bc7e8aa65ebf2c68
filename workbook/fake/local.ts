// What two real local servers do unlike the API: llama.cpp b9222 and Ollama 0.24.0.
import type Anthropic from '@anthropic-ai/sdk'
import { piecesOf, tokensOf } from './prompt.ts'
import { refuse } from './rules.ts'
import type { ApiRequest, Bare } from './types.ts'

/** The request as the model gets to see it. Any server but these two is left to the usual check. */
export function fitted(request: ApiRequest, window: number, server: Bare): ApiRequest {
  const sizeOf = (messages: ApiRequest['messages']): number =>
    tokensOf(piecesOf({ ...request, messages }))
  let { messages } = request
  if (server === 'llama.cpp' && sizeOf(messages) > window) {
    refuse(
      'too-long',
      `request (${sizeOf(messages)} tokens) exceeds the available context size (${window} tokens), try increasing it`,
    )
  }
  if (server !== 'ollama') return request
  // Nothing in the reply says so, except a count that is lower than it should be.
  while (messages.length > 1 && sizeOf(messages) > window) messages = messages.slice(1)
  return { ...request, messages }
}

/** Neither counts a write to the cache, and Ollama counts no reads. Any other server sends zeros. */
export function usageOf(server: Bare, usage: Anthropic.Usage): Partial<Anthropic.Usage> {
  const { output_tokens } = usage
  const read = usage.cache_read_input_tokens ?? 0
  const fresh = usage.input_tokens + (usage.cache_creation_input_tokens ?? 0)
  if (server === 'ollama') return { input_tokens: fresh + read, output_tokens }
  if (server === true) return { input_tokens: 0, output_tokens: 0 }
  return { input_tokens: fresh, cache_read_input_tokens: read, output_tokens }
}
