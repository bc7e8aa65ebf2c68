// The fake Messages API: checks a request as the real one would, then lets a stand-in answer it.
import { checkMarks, PromptCache } from './cache.ts'
import { checkHistory } from './check-history.ts'
import { checkParams } from './check-params.ts'
import { checkShape, isObject } from './check-shape.ts'
import { type Asked, compose } from './message.ts'
import { LOCAL_MODEL, MODELS } from './models.ts'
import { piecesOf, tokensOf } from './prompt.ts'
import { type Block, readable } from './read.ts'
import { Refused, refuse } from './rules.ts'
import { checkSignatures } from './signatures.ts'
import type { ApiRequest, Exchange, Fake, FakeOptions } from './types.ts'
import { errorResponse, jsonResponse, sseResponse } from './wire.ts'

const MAX_BODY_BYTES = 32 * 1024 * 1024

export function createFake(options: FakeOptions): Fake {
  const { bare = false, now = Date.now } = options
  const exchanges: Exchange[] = []
  const cache = new PromptCache()
  /** Replies that stopped with `pause_turn`: the one kind that may end a conversation. */
  const paused = new Set<string>()

  async function handle(http: Request): Promise<Response> {
    const body = await http.text()
    const counting = new URL(http.url).pathname.endsWith('/count_tokens')
    const exchange: Exchange = {
      endpoint: counting ? 'count_tokens' : 'messages',
      time: now(),
      request: {} as ApiRequest,
    }
    exchanges.push(exchange)
    let response: Response
    try {
      exchange.request = parse(body)
      checkEnvelope(http, options)
      const asked = check(exchange)
      response = counting
        ? Response.json({ input_tokens: tokensOf(asked.pieces) })
        : await answer(asked, exchange, http)
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      exchange.refusal = error.refusal
      response = errorResponse(error.refusal.status, error.refusal.message)
    }
    options.onExchange?.(exchange)
    return response
  }

  function check(exchange: Exchange): Asked {
    const request = checkShape(exchange.request, exchange.endpoint)
    const model = bare ? LOCAL_MODEL : MODELS.get(request.model)
    if (!model) refuse('unknown-model', `model: ${request.model}`)
    checkParams(request, model)
    checkHistory(request.messages)
    const pieces = piecesOf(request)
    checkMarks(request, pieces)
    if (!bare) checkSignatures(pieces, model)
    if (exchange.endpoint === 'count_tokens') return { request, pieces, model, bare }

    const last = request.messages.at(-1)
    if (last?.role === 'assistant' && !model.prefill && !paused.has(gist(last.content))) {
      refuse(
        'prefill',
        'This model does not support assistant message prefill. The conversation must end with a user message.',
      )
    }
    const [size, window] = [tokensOf(pieces), options.window ?? model.window]
    if (size > window) refuse('too-long', `prompt is too long: ${size} tokens > ${window} maximum`)
    return { request, pieces, model, bare }
  }

  async function answer(asked: Asked, exchange: Exchange, http: Request): Promise<Response> {
    const { request, pieces, model } = asked
    const reply = await options.respond(request, http.signal)
    const { fault } = reply
    if (fault) exchange.fault = fault
    if (fault?.kind === 'status') return errorResponse(fault.status, fault.message, fault.headers)

    const out = compose(reply, asked, cache.use(request, pieces, model, now()))
    exchange.reply = out.message
    if (out.message.stop_reason === 'pause_turn') paused.add(gist(out.message.content as Block[]))
    return (request.stream ? sseResponse : jsonResponse)(out, fault, http.signal)
  }

  return { handle, exchanges }
}

function gist(content: string | Block[]): string {
  return typeof content === 'string' ? content : content.map(readable).join('')
}

function checkEnvelope(http: Request, { apiKey, bare }: FakeOptions): void {
  const { pathname } = new URL(http.url)
  const served = bare ? ['/v1/messages'] : ['/v1/messages', '/v1/messages/count_tokens']
  if (http.method !== 'POST' || !served.includes(pathname)) {
    refuse('unknown-endpoint', `Not found: ${http.method} ${pathname}`)
  }
  const bearer = http.headers.get('authorization')?.replace(/^Bearer ?/i, '')
  const key = bearer ?? http.headers.get('x-api-key')
  if (!bare && (!key || (apiKey !== undefined && key !== apiKey))) {
    refuse('bad-key', bearer === undefined ? 'invalid x-api-key' : 'Invalid bearer token')
  }
}

function parse(body: string): ApiRequest {
  if (Buffer.byteLength(body) > MAX_BODY_BYTES) {
    refuse('too-large', 'Request exceeds the maximum size')
  }
  const invalid = 'The request body is not valid JSON'
  let value: unknown
  try {
    value = JSON.parse(body || '{}')
  } catch (error) {
    refuse('invalid-json', `${invalid}: ${(error as Error).message}`)
  }
  if (!isObject(value)) refuse('invalid-json', `${invalid}: expected an object`)
  // JSON.parse lets half a character through. Whole pairs and escaped backslashes are stepped over.
  for (const found of body.matchAll(/\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))/gi)) {
    if (!found[1]) continue
    const at = found.index + 6
    refuse(
      'lone-surrogate',
      `${invalid}: no low surrogate in string: line 1 column ${at + 1} (char ${at})`,
    )
  }
  return value as unknown as ApiRequest
}
