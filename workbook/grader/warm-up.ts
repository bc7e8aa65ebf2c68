// Uses the time in which a worker waits for a save. Node runs code slowly until it has run it a few
// times, so the SDK, msw and the fake get some practice. None of the learner's code is loaded.

import { setTimeout as sleep } from 'node:timers/promises'
import Anthropic from '@anthropic-ai/sdk'
import { network } from '../../tests/support/guard.ts'
import { createFake } from '../fake/api.ts'
import { say } from '../fake/replies.ts'

/** `check` has a job ready by then, and so does no practice. */
const IDLE_MS = 200
const REQUESTS = 40
const SLOW_TO_LOAD = ['@modelcontextprotocol/client', '@modelcontextprotocol/client/stdio']

/** Ends after the step in which `signal` fires. */
export async function warmUp(signal: AbortSignal): Promise<void> {
  const server = network.serve(createFake({ respond: () => say('Ready when you are.') }))
  const settings = { apiKey: 'practice', baseURL: server.url, maxRetries: 0 }
  const client = new Anthropic({ ...settings, openTelemetry: false })
  const messages: Anthropic.MessageParam[] = []
  try {
    await sleep(IDLE_MS, undefined, { signal })
    for (let sent = 0; sent < REQUESTS; sent++) {
      messages.push({ role: 'user', content: 'Ready?' })
      const request = { model: 'claude-sonnet-5-6', max_tokens: 1000, messages }
      const { content } = await client.messages.stream(request).finalMessage()
      messages.push({ role: 'assistant', content })
      // Requests through msw never give way, so without this the job would not be heard.
      await sleep(0, undefined, { signal })
    }
    for (const name of SLOW_TO_LOAD) if (!signal.aborted) await import(/* @vite-ignore */ name)
  } catch {
    // The job has come. If something is broken instead, the tests will say what.
  } finally {
    await server.close()
  }
}
