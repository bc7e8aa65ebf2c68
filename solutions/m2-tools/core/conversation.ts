// The model's only memory. Its thinking is signed against all that came before it, so the setup
// never changes and the history grows at its end.
import type Anthropic from '@anthropic-ai/sdk'
import { sendable } from './reply.ts'

export interface Message {
  role: 'user' | 'assistant'
  content: Anthropic.ContentBlockParam[]
}

/** What every request carries ahead of the messages. */
export type Setup = { tools?: Anthropic.Tool[] }

export class Conversation {
  readonly setup: Setup
  #messages: readonly Message[] = []

  constructor(setup: Setup) {
    this.setup = setup
  }

  get messages(): readonly Message[] {
    return this.#messages
  }

  /** Adds a message, less anything that the API would refuse. An empty one adds nothing. */
  append(message: Message): void {
    const content = sendable(message.content)
    if (content.length > 0) this.#messages = [...this.#messages, { role: message.role, content }]
  }

  replace(messages: readonly Message[]): void {
    this.#messages = messages
  }
}

export function userSays(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text: text.toWellFormed() }] }
}
