// The model's only memory. Its thinking is signed against all that came before it, so the setup
// never changes and the history grows at its end.
import type Anthropic from '@anthropic-ai/sdk'
import { isThinking, sendable } from './reply.ts'

const NOTE = '<agent-note>'

export type Message = { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }
export type History = readonly Message[]

/** What every request carries ahead of the messages. */
export type Setup = { system?: string; tools?: Anthropic.Tool[] }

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

/** A message's words, without its thinking, calls and results. */
export function textOf({ content }: Message): string {
  return content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
}

/** After a rewrite, no thinking block's signature matches what comes before it any more. */
export function withoutThinking(messages: History): Message[] {
  return messages.map((message) => {
    const content = message.content.filter((block) => !isThinking(block))
    return content.length === message.content.length ? message : { ...message, content }
  })
}

/** Words from this program. They travel as the user's, so they are marked. */
export function agentNote(text: string): Message {
  return userSays(`${NOTE}\n${text}\n</agent-note>`)
}

/** Is this something that the user said, rather than a result or a note? */
export function isPrompt({ role, content: [first] }: Message): boolean {
  return role === 'user' && first.type === 'text' && !first.text.startsWith(NOTE)
}

export function userSays(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text: text.toWellFormed() }] }
}
