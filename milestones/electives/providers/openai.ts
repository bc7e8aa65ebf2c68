// Checks the settings of a Chat Completions server, and turns them into options for its client.
import type { ClientOptions } from 'openai'
import { fetchFor } from '../lib/http.ts'

/** A longer timer would fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1

/** The client gets no time limit, and prints nothing. Throws if a setting is missing or wrong. */
export function clientOptions(env: NodeJS.ProcessEnv, model: string): ClientOptions {
  const apiKey = env.OPENAI_API_KEY?.trim() ?? ''
  const baseURL = env.OPENAI_BASE_URL?.trim() || 'https://api.openai.com/v1'
  if (!apiKey) {
    throw new Error('OPENAI_API_KEY is not set. Give your key, or any word for a local server.')
  }
  if (/[^ -~]/.test(apiKey)) {
    throw new Error('OPENAI_API_KEY holds a character that no key has. Copy the key again.')
  }
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw new Error('OPENAI_BASE_URL is not a web address. Write it like http://localhost:8080/v1.')
  }
  if (!model) throw new Error('--provider openai needs a model. Give --model, or set OPENAI_MODEL.')
  return { apiKey, baseURL, timeout: LONGEST_TIMER_MS, fetch: fetchFor(env), logLevel: 'off' }
}
