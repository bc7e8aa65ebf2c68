// Retries a request after a transient error, with exponential backoff. The SDK can do this too, but
// only until a stream has begun, so we turn its retries off and keep one rule for both cases.
import { setTimeout as sleep } from 'node:timers/promises'
import { AnthropicError, APIConnectionError, APIError } from '@anthropic-ai/sdk'
import type { Emit } from './events.ts'

const MAX_RETRIES = 3
const FIRST_WAIT_MS = 400
const MAX_WAIT_MS = 60_000

export async function withRetries<T>(
  request: () => Promise<T>,
  signal: AbortSignal,
  emit: Emit,
): Promise<T> {
  for (let retry = 1; ; retry++) {
    try {
      return await request()
    } catch (error) {
      if (signal.aborted || retry > MAX_RETRIES || !isRetryable(error)) throw error
      const wait = retryAfterMs(error) || FIRST_WAIT_MS * 2 ** (retry - 1)
      if (wait > MAX_WAIT_MS) throw error
      emit({ type: 'notice', text: `The reply failed. Trying again (${retry} of ${MAX_RETRIES}).` })
      await sleep(wait, undefined, { signal })
    }
  }
}

function isRetryable(error: unknown): boolean {
  if (error instanceof APIConnectionError) return !isWrongAddress(error)
  // A stream that broke has no status: the server had already answered 200.
  if (!(error instanceof APIError)) return error instanceof AnthropicError
  const { status = 500, headers } = error
  if (headers?.get('x-should-retry') === 'false') return false
  return status >= 500 || [408, 409, 429].includes(status)
}

function isWrongAddress(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  const { code, message, cause } = error as NodeJS.ErrnoException
  if (code === 'ECONNREFUSED' || code === 'ENOTFOUND' || message === 'bad port') return true
  return isWrongAddress(cause)
}

function retryAfterMs(error: unknown): number {
  const headers = error instanceof APIError ? error.headers : undefined
  return Number(headers?.get('retry-after-ms')) || Number(headers?.get('retry-after')) * 1000
}
