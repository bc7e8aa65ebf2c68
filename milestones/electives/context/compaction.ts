// Keeps a conversation inside the window. It wraps asking the model, so the loop never knows.
import type { Middleware } from '../core/chain.ts'
import { type Conversation, isPrompt, type Message, withoutThinking } from '../core/conversation.ts'
import { explain, isTooLong } from '../core/errors.ts'
import type { Emit } from '../core/events.ts'
import type { Ask } from '../core/model.ts'
import { chooseCut, compacted } from './cut.ts'
import { contextSize, estimate, type Report } from './size.ts'
import { summarise } from './summary.ts'

// Shares of the window. The last fifth is room for the reply, and for our estimate to be wrong.
export const COMPACT_AT = 0.8
const LATEST_ROUNDS = 0.2
const LONGEST_GOAL = 0.2
const SUMMARISED_AT_ONCE = 0.5
const MOST_LEFT = 0.7
const LEAST_FREED = 0.1
/** In tokens. */
const SMALLEST_GUESS = 16_000

export class Compactor {
  window: number
  /** For summaries, which must not themselves be compacted. */
  readonly #model: Ask
  /** Usage, keyed by each request's last message. Dropping the message drops its usage. */
  #reports = new WeakMap<Message, Report['usage']>()
  /** The size after the last try to compact. */
  #sizeLeft = new WeakMap<Conversation, number>()
  #hasWarned = false

  constructor(model: Ask, window: number) {
    this.#model = model
    this.window = window
  }

  wrap: Middleware<Ask> = (ask) => (conversation, signal, emit) =>
    this.#askWithRoom(this.#measured(ask), conversation, signal, emit)

  async #askWithRoom(ask: Ask, ...[conversation, signal, emit]: Parameters<Ask>): ReturnType<Ask> {
    let sent = false
    const send = () => {
      sent = true
      return ask(conversation, signal, emit)
    }
    // After a too-long error, always compact. Before one, only if a summary is worth its cost.
    const compact = async () =>
      (sent || this.#isWorthIt(conversation, emit)) &&
      this.compact(conversation, signal, emit).finally(() => {
        if (!signal.aborted) this.#sizeLeft.set(conversation, this.size(conversation))
      })
    // #region m6.4 trigger
    if (this.size(conversation) >= this.window * COMPACT_AT) {
      // The request may still fit, so a failure here need not end the turn.
      await compact().catch((error) => {
        signal.throwIfAborted()
        emit({ type: 'notice', text: `Could not compact. ${explain(error)}` })
      })
    }
    try {
      return await send()
    } catch (error) {
      // One more try and no more: if it is still too long, history is not the cause.
      if (isTooLong(error) && (await compact())) return send()
      throw error
    }
    // #endregion
  }

  size(conversation: Conversation): number {
    const { messages } = conversation
    const last = messages.findLastIndex((message) => this.#reports.has(message))
    if (last === -1) return contextSize(conversation)
    const counted = last + (messages[last + 1]?.role === 'assistant' ? 2 : 1)
    return contextSize(conversation, { usage: this.#reports.get(messages[last]), counted })
  }

  /** False if it would not help. If it throws, the conversation is as it was. */
  async compact(
    conversation: Conversation,
    signal: AbortSignal,
    emit: Emit,
    focus = '',
  ): Promise<boolean> {
    const { window } = this
    const { messages } = conversation
    const cut = this.#cut(conversation)
    if (cut === undefined) return false
    const before = this.size(conversation)
    emit({ type: 'notice', text: 'Summarising older messages…' })
    try {
      const summariser = { ask: this.#measured(this.#model), signal, emit, focus }
      const old = messages.slice(0, cut)
      const summary = await summarise(old, window * SUMMARISED_AT_ONCE, summariser)
      const note = summary + conversation.pinned()
      conversation.replace(compacted(messages, cut, note, window * LONGEST_GOAL))
    } catch (error) {
      // The window was smaller than we thought, and now we know by how much.
      if (this.window < window) return this.compact(conversation, signal, emit, focus)
      throw error
    }
    for (const message of messages) this.#reports.delete(message)
    const after = this.size(conversation)
    emit({ type: 'notice', text: `Compacted the history from about ${before} tokens to ${after}.` })
    return true
  }

  /** Compaction shrinks only the history, which may not be what fills the window. */
  #isWorthIt(conversation: Conversation, emit: Emit): boolean {
    const { setup, messages } = conversation
    const growth = this.size(conversation) - (this.#sizeLeft.get(conversation) ?? 0)
    if (growth >= 0 && growth < this.window * LEAST_FREED) return false
    if (estimate(setup) <= this.window * MOST_LEFT) return true
    const parts = `The system prompt (${estimate(setup.system)} tokens) and the tools (${estimate(setup.tools)})`
    const text = `${parts} fill most of the window of ${this.window}, and compaction cannot shrink them. Shorten the files in /memory, or use fewer tools.`
    if (!this.#hasWarned) emit({ type: 'notice', text })
    this.#hasWarned = true
    const history = messages.filter((message) => !isPrompt(message))
    return estimate(history) > this.window * LEAST_FREED
  }

  #cut({ setup, messages }: Conversation): number | undefined {
    const { window } = this
    const last = messages.at(-1)
    if (!last) return undefined
    const sizeWith = (history: Message[]) => estimate(setup) + estimate(history)
    const leftBy = (cut: number) => sizeWith(compacted(messages, cut, '', window * LONGEST_GOAL))

    // Keep no more than half, or /compact would do nothing until the window was nearly full.
    let cut = chooseCut(messages, Math.min(window * LATEST_ROUNDS, estimate(messages) / 2))
    // A last round that is too large goes too. An unanswered prompt stays: it is not history yet.
    if (leftBy(cut) > window * MOST_LEFT) cut = messages.length - (isPrompt(last) ? 1 : 0)
    // Give up no detail for a request that would be no smaller, or would still not fit.
    return leftBy(cut) < Math.min(window, sizeWith(withoutThinking(messages))) ? cut : undefined
  }

  /** Notes what each request cost, and learns the real window from a too-long error. */
  #measured: Middleware<Ask> = (ask) => async (conversation, signal, emit) => {
    try {
      const reply = await ask(conversation, signal, emit)
      const last = conversation.messages.at(-1)
      if (last) this.#reports.set(last, reply.usage)
      return reply
    } catch (error) {
      if (!isTooLong(error)) throw error
      // If it names none, the window is at least no larger than this request.
      const limit = windowNamedBy(error) ?? Math.max(this.size(conversation), SMALLEST_GUESS)
      this.window = Math.min(this.window, limit)
      throw error
    }
  }
}

/** The window that a too-long error names, in the words of the API or of a local server. */
function windowNamedBy(error: unknown): number | undefined {
  const words =
    /(\d+) maximum|(?:context|model) (?:size|length|window)(?: is| of| only| \()* ?(\d+)/i
  const [, before, after] = words.exec(explain(error)) ?? []
  return Number(before ?? after) || undefined
}
