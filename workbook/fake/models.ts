// The models that the fake knows, and the ways in which they differ.

export interface Model {
  window: number
  maxOutput: number
  /** `always` cannot be turned off; `default` is on unless turned off; `asked` is off unless asked. */
  thinking: 'always' | 'default' | 'asked'
  /** Takes `thinking: {type: 'enabled', budget_tokens}`. */
  thinkingBudget: boolean
  /** Refuses a thinking block once anything before it has changed. */
  checksPrefix: boolean
  prefill: boolean
  forcedTools: boolean
  /** Takes `output_config: {effort: 'xhigh'}`. */
  extraHighEffort: boolean
  /** A shorter prefix is not cached, and nothing says so. */
  minCacheTokens: number
}

const newest: Model = {
  window: 1_000_000,
  maxOutput: 128_000,
  thinking: 'always',
  thinkingBudget: false,
  checksPrefix: true,
  prefill: false,
  forcedTools: false,
  extraHighEffort: true,
  minCacheTokens: 512,
}
const recent: Model = { ...newest, checksPrefix: false }
const five: Model = { ...recent, thinking: 'default', forcedTools: true }
const four: Model = { ...five, thinking: 'asked', minCacheTokens: 1024 }
const fourSix: Model = { ...four, thinkingBudget: true, extraHighEffort: false }
const fourFive: Model = {
  ...fourSix,
  window: 200_000,
  maxOutput: 64_000,
  prefill: true,
  minCacheTokens: 4096,
}

export const MODELS = new Map<string, Model>([
  ['claude-opus-5-6', newest],
  ['claude-sonnet-5-6', newest],
  ['claude-fable-5-2', newest],
  ['claude-mythos-5-2', newest],
  ['claude-opus-5-5', recent],
  ['claude-fable-5-1', recent],
  ['claude-mythos-5-1', recent],
  ['claude-sonnet-5-5', { ...recent, thinking: 'default' }],
  ['claude-haiku-5-5', five],
  ['claude-opus-5', five],
  ['claude-sonnet-5', { ...five, minCacheTokens: 1024 }],
  ['claude-fable-5', five],
  ['claude-mythos-5', five],
  ['claude-opus-4-8', four],
  ['claude-opus-4-7', { ...four, minCacheTokens: 2048 }],
  ['claude-opus-4-6', { ...fourSix, minCacheTokens: 4096 }],
  ['claude-sonnet-4-6', fourSix],
  ['claude-haiku-4-5', fourFive],
  ['claude-haiku-4-5-20251001', fourFive],
  ['claude-opus-4-5', fourFive],
  ['claude-opus-4-5-20251101', fourFive],
])

/** Whatever the Chat Completions endpoint is asked for. */
export const CHAT_MODEL: Model = { ...four, window: 128_000 }

/** Whatever a bare compatible server is asked for. */
export const LOCAL_MODEL: Model = { ...fourFive, maxOutput: Number.POSITIVE_INFINITY }
