// The model, as the rest of the agent sees it: a function from a conversation to the next reply.
import type { Conversation } from './conversation.ts'
import type { Emit } from './events.ts'
import type { Reply } from './reply.ts'

export type Ask = (conversation: Conversation, signal: AbortSignal, emit: Emit) => Promise<Reply>
