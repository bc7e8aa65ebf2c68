// Checks that a beta field comes with its `anthropic-beta` header. Without that it is an unknown field.
import { refuse } from './rules.ts'
import type { ApiRequest } from './types.ts'

/** Each field, with how the names of the betas that allow it start. A name ends in a date. */
const REQUEST_FIELDS = { context_management: ['context-management', 'compact'] }
const MESSAGE_FIELDS = {
  // The second name is the one that Claude Code sends.
  output_config: ['mid-conversation-output-config', 'per-turn-control'],
  clear_at: ['mid-conversation-system-clear-at'],
}

export function checkBetas(request: ApiRequest, header: string | null): void {
  const sent = (header ?? '').split(',').map((name) => name.trim().replace(/(-\d+){3}$/, ''))
  function check(holder: object, fields: Record<string, string[]>, path: string): void {
    for (const [field, betas] of Object.entries(fields)) {
      if (!(field in holder) || betas.some((beta) => sent.includes(beta))) continue
      refuse('beta-header', `${path}${field}: Extra inputs are not permitted`)
    }
  }
  check(request, REQUEST_FIELDS, '')
  for (const [index, message] of request.messages.entries()) {
    check(message, MESSAGE_FIELDS, `messages.${index}.`)
  }
}
