// Sends one small request, to learn whether a server and its model can do what an agent needs.

import { randomInt } from 'node:crypto'
import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk'
import { UserError } from '../cli/errors.ts'
import type { Live } from '../run/live.ts'

// A local server may have to load its model first, and a model may think before it calls.
const TIMEOUT_MS = 120_000
const MAX_TOKENS = 1024
const MAX_CAUSE_CHARS = 200

const NEXT_STEP: Record<number, string> = {
  400: 'The server does not take a streamed request with tools. See: ./wb docs local server',
  401: 'Check ANTHROPIC_API_KEY.',
  402: "Check your account's billing.",
  403: 'Check that your key may use this model.',
  404: 'Check ANTHROPIC_MODEL, and that ANTHROPIC_BASE_URL does not end in /v1.',
}

export async function checkLive(live: Live): Promise<string> {
  const code = String(randomInt(1000, 10_000))
  const reply = await ask(live, `Call the report tool with the code ${code}.`)
  const call = reply.content.find((block) => block.type === 'tool_use')
  if (call?.name !== 'report' || !JSON.stringify(call.input).includes(code)) {
    throw new UserError(
      `the model answered, but ${call ? 'its tool call was wrong' : 'called no tool'} (stop reason ${reply.stop_reason})`,
      'An agent needs a model that can call tools. See: ./wb docs local server',
    )
  }
  return 'the model streamed a correct tool call'
}

async function ask({ url, key, model, fetch }: Live, prompt: string): Promise<Anthropic.Message> {
  // With no `authToken: null`, the SDK would add any token in the environment to the request.
  const client = new Anthropic({ baseURL: url, apiKey: key, authToken: null, maxRetries: 0, fetch })
  const tool: Anthropic.Tool = {
    name: 'report',
    description: 'Reports a code to the person who is testing this connection.',
    input_schema: { type: 'object', properties: { code: { type: 'string' } }, required: ['code'] },
  }
  const signal = AbortSignal.timeout(TIMEOUT_MS)
  try {
    const messages = [{ role: 'user' as const, content: prompt }]
    const request = { model, max_tokens: MAX_TOKENS, tools: [tool], messages }
    return await client.messages.stream(request, { signal }).finalMessage()
  } catch (error) {
    if (signal.aborted || error instanceof APIConnectionError) {
      throw new UserError(
        `${url} ${signal.aborted ? 'did not answer in time' : 'could not be reached, or hung up'}`,
        'Check your network and ANTHROPIC_BASE_URL. A local server must be started first.',
      )
    }
    const said = (error instanceof APIError && error.apiMessage) || (error as Error).message
    // A server may quote the key back, and people paste this output when they ask for help.
    const cause = (key.length > 8 ? said.replaceAll(key, '[key]') : said).replace(/\s+/g, ' ')
    const status = error instanceof APIError ? error.status : undefined
    throw new UserError(
      `${status ? `the server answered ${status}` : 'the reply was not a whole stream'}: ${cause.slice(0, MAX_CAUSE_CHARS)}`,
      status
        ? (NEXT_STEP[status] ?? 'Wait a moment and try again.')
        : "Check that ANTHROPIC_BASE_URL names a server that speaks Anthropic's Messages API.",
    )
  }
}
