// What the tests in this folder share.
import { onTestFinished } from 'vitest'
import { call } from '../../../../tests/support/index.ts'
import type { Files } from '../../../../tests/support/project.ts'
import { listen } from '../../../fake/loopback.ts'
import { LAST, solution } from '../solution.ts'

export const agent = (files: Files = {}) => solution(LAST, files)

export const edit = (path, old_str, new_str) => call('edit_file', { path, old_str, new_str })

/** A server of our own on loopback, for what the fake never does. Returns its address. */
export async function serve(handle): Promise<string> {
  const server = await listen({ handle: async (request) => handle(request) })
  onTestFinished(server.close)
  return server.url
}

export const frame = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`

export const START = { type: 'message_start', message: { role: 'assistant', content: [] } }

export function events(...list): Response {
  return new Response(list.map(frame).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  })
}

/** A whole streamed answer, with no usage anywhere. */
export const answer = (text: string) =>
  events(
    START,
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
    { type: 'message_stop' },
  )

export const errorEvent = (type, message) =>
  events(START, { type: 'error', error: { type, message } })

export const at = (url: string, env = {}) => ({ env: { ANTHROPIC_BASE_URL: url, ...env } })
