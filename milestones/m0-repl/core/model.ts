// The model, as the rest of the agent sees it: a function from a conversation to the next reply.
import type Anthropic from '@anthropic-ai/sdk'

export type Ask = (
  messages: Anthropic.MessageParam[],
  signal: AbortSignal,
) => Promise<Anthropic.Message>
