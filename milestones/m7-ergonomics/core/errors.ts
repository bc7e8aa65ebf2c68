// Turns a failure into one line for a person: the cause, then the next step.
import { channel } from 'node:diagnostics_channel'
import { AnthropicError, APIConnectionError, APIError } from '@anthropic-ai/sdk'

const NEXT_STEP: Record<number, string> = {
  400: 'Change the request, or start afresh with /clear.',
  401: 'Check ANTHROPIC_API_KEY.',
  402: "Check your account's billing.",
  403: 'Check that your key may use this model.',
  404: 'Check --model and ANTHROPIC_BASE_URL.',
  413: 'Send less, or start afresh with /clear.',
}
const TRY_LATER = 'Wait a moment and try again.'
const MAX_CAUSE_CHARS = 400

/** A message has no stack trace. `./wb` listens here, to show you the stack of a crash. */
const caught = channel('agent:caught')

export function messageOf(error: unknown): string {
  caught.publish({ error })
  return error instanceof Error ? error.message : String(error)
}

export function explain(error: unknown): string {
  caught.publish({ error, isShown: true })
  const cause = (error instanceof APIError && error.apiMessage) || messageOf(error)
  const line = cause.replace(/\s+/g, ' ')
  if (!(error instanceof AnthropicError)) return line
  // A proxy may answer with a whole web page.
  const brief = line.slice(0, MAX_CAUSE_CHARS).replace(/\.$/, '')
  if (error instanceof APIConnectionError) {
    return `Could not reach the API (${brief}). Check your network and ANTHROPIC_BASE_URL.`
  }
  if (error instanceof APIError && error.status) {
    return `The API answered ${error.status}: ${brief}. ${NEXT_STEP[error.status] ?? TRY_LATER}`
  }
  return `The reply broke off (${brief}). ${TRY_LATER}`
}
