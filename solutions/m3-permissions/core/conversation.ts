// The model's only memory. Its thinking is signed against all that came before it, so the setup
// never changes and the history grows at its end.
import type Anthropic from '@anthropic-ai/sdk'
import { sendable } from './reply.ts'

export type Message = { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }
export type History = readonly Message[]

/** What every request carries ahead of the messages. */
export type Setup = { tools?: Anthropic.Tool[] }

export class Conversation {
  readonly setup: Setup
  #messages: History = []

  constructor(setup: Setup) {
    this.setup = setup
  }

  get messages(): History {
    return this.#messages
  }

  /** Adds a message, less anything that the API would refuse. An empty one adds nothing. */
  append(message: Message): void {
    const content = sendable(message.content)
    if (content.length > 0) this.#messages = [...this.#messages, { role: message.role, content }]
  }

  replace(messages: History): void {
    this.#messages = messages
  }
}

export function userSays(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text: text.toWellFormed() }] }
}
