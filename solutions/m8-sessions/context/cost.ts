// Counts what every request costs, and stops at the user's cap.
import type { Ask } from '../core/model.ts'

/** Dollars for a million tokens, in December 2026. An unlisted cache price is taken as a tenth. */
const PRICES: [model: RegExp, input: number, output: number, cacheRead: number][] = [
  [/^claude-opus-5-6\b/, 4, 20, 0.4],
  [/^claude-opus-5-5\b/, 4, 20, 0.2],
  [/^claude-opus-5$/, 5, 25, 0.5],
  [/^claude-sonnet-5(-[56])?$/, 2, 10, 0.2],
  [/^claude-fable-5-2\b/, 8, 40, 0.8],
  [/^claude-haiku-5-5\b/, 0.1, 0.5, 0.01],
  [/^claude-haiku-4-5\b/, 1, 5, 0.1],
]
const CACHE_WRITE_RATE = 1.25

export class OverBudget extends Error {}

export class Meter {
  requests = 0
  readonly usage = {
    input_tokens: 0,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: 0,
  }
  readonly #price: (typeof PRICES)[number] | undefined
  readonly #cap: number

  constructor(model: string, cap = Infinity) {
    this.#price = PRICES.find(([pattern]) => pattern.test(model))
    this.#cap = cap
    if (!this.#price && cap < Infinity) {
      throw new Error(
        `--max-cost cannot work, as the price of ${model} is unknown. Use --max-turns.`,
      )
    }
  }

  /** Undefined for a model whose price we do not know. */
  get dollars(): number | undefined {
    if (!this.#price) return undefined
    const [, input, output, cacheRead] = this.#price
    const { usage } = this
    const millionths =
      usage.input_tokens * input +
      usage.cache_creation_input_tokens * input * CACHE_WRITE_RATE +
      usage.cache_read_input_tokens * cacheRead +
      usage.output_tokens * output
    return millionths / 1e6
  }

  wrap = (ask: Ask): Ask => {
    return async (conversation, signal, emit) => {
      // A reply's cost is known only afterwards, so the last one may go past the cap.
      if ((this.dollars ?? 0) >= this.#cap) {
        throw new OverBudget(
          `Reached the --max-cost of $${this.#cap}. Start again with a higher one.`,
        )
      }
      const reply = await ask(conversation, signal, emit)
      this.requests++
      for (const key of Object.keys(this.usage) as (keyof Meter['usage'])[]) {
        // Some compatible servers report no usage.
        this.usage[key] += reply.usage?.[key] ?? 0
      }
      if (this.#cap < Infinity && this.dollars === 0 && this.requests === 1) {
        const text = 'This server reports no usage, so --max-cost cannot work. Use --max-turns.'
        emit({ type: 'notice', text })
      }
      return reply
    }
  }
}
