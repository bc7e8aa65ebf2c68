// What two real local servers do when a request does not fit: llama.cpp b9222 and Ollama 0.24.0.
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
