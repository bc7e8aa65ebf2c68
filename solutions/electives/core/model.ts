// The model, as the rest of the agent sees it: a function from a conversation to the next reply.
import type Anthropic from '@anthropic-ai/sdk'
import type { Conversation } from './conversation.ts'
import type { Emit } from './events.ts'

export type Ask = (
  conversation: Conversation,
  signal: AbortSignal,
  emit: Emit,
) => Promise<Anthropic.Message>
