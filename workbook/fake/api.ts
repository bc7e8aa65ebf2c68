// The fake API: checks a request as the real one would, then lets a stand-in answer it.
import { checkMarks, PromptCache } from './cache.ts'
import { checkChat, inChatTerms } from './chat/check.ts'
import { asMessagesRequest } from './chat/translate.ts'
import { chatError, chatResponse } from './chat/wire.ts'
import { checkBetas } from './check-betas.ts'
import { checkHistory } from './check-history.ts'
import { checkParams } from './check-params.ts'
import { checkShape, isObject } from './check-shape.ts'
import { fitted } from './local.ts'
import { type Asked, compose } from './message.ts'
import { CHAT_MODEL, LOCAL_MODEL, MODELS } from './models.ts'
import { piecesOf, tokensOf } from './prompt.ts'
import { type Block, readable } from './read.ts'
import { Refused, refuse } from './rules.ts'
import { checkSignatures } from './signatures.ts'
import type { ApiRequest, Exchange, Fake, FakeOptions, Reply } from './types.ts'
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
    const endpoint = endpointOf(http)
    const exchange: Exchange = { endpoint, time: now(), request: {} as ApiRequest }
    exchanges.push(exchange)
    let response: Response
    try {
      exchange.request = parse(body)
      checkEnvelope(http, options)
      if (endpoint === 'chat') response = await chat(exchange, http)
      else if (endpoint === 'messages') response = await messages(exchange, http)
      else
        response = Response.json({ input_tokens: tokensOf(check(exchange, http, endpoint).pieces) })
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      const { status, message } = error.refusal
      const refusal = endpoint === 'chat' ? inChatTerms(error.refusal) : error.refusal
      exchange.refusal = refusal
      response = endpoint === 'chat' ? chatError(refusal) : errorResponse(status, message)
    }
    options.onExchange?.(exchange)
    return response
  }

  function check(exchange: Exchange, http: Request, endpoint: 'messages' | 'count_tokens'): Asked {
    const request = checkShape(exchange.request, endpoint)
    const model = bare ? LOCAL_MODEL : MODELS.get(request.model)
    if (!model) refuse('unknown-model', `model: ${request.model}`)
    if (!bare) checkBetas(request, http.headers.get('anthropic-beta'))
    checkParams(request, model)
    checkHistory(request.messages)
    const pieces = piecesOf(request)
    checkMarks(request, pieces)
    if (!bare) checkSignatures(pieces, model)
    if (endpoint === 'count_tokens') return { request, pieces, model, bare }

    const last = request.messages.at(-1)
    if (last?.role === 'assistant' && !model.prefill && !paused.has(gist(last.content))) {
      refuse(
        'prefill',
        'This model does not support assistant message prefill. The conversation must end with a user message.',
      )
    }
    const window = options.window ?? model.window
    const seen = fitted(request, window, bare)
    if (seen !== request) return { request: seen, pieces: piecesOf(seen), model, bare }
    const size = tokensOf(pieces)
    if (size > window) refuse('too-long', `prompt is too long: ${size} tokens > ${window} maximum`)
    return { request, pieces, model, bare }
  }

  async function ask(exchange: Exchange, seen: ApiRequest, http: Request): Promise<Reply> {
    const reply = await options.respond(seen, http.signal)
    if (reply.fault) exchange.fault = reply.fault
    return reply
  }

  async function messages(exchange: Exchange, http: Request): Promise<Response> {
    const asked = check(exchange, http, 'messages')
    const { request, pieces, model } = asked
    const reply = await ask(exchange, request, http)
    const { fault } = reply
    if (fault?.kind === 'status') return errorResponse(fault.status, fault.message, fault.headers)

    const out = compose(reply, asked, cache.use(request, pieces, model, now()))
    exchange.reply = out.message
    if (out.message.stop_reason === 'pause_turn') paused.add(gist(out.message.content as Block[]))
    return (request.stream ? sseResponse : jsonResponse)(out, fault, http.signal)
  }

  /** The request is put into the Messages API's form, so that the same stand-ins can answer it. */
  async function chat(exchange: Exchange, http: Request): Promise<Response> {
    const sent = checkChat(exchange.request)
    const request = asMessagesRequest(sent)
    Object.assign(exchange, { request, chat: sent })
    const pieces = piecesOf(request)
    const [size, window] = [tokensOf(pieces), options.window ?? CHAT_MODEL.window]
    if (size > window) {
      refuse(
        'too-long',
        `This model's maximum context length is ${window} tokens. However, your messages resulted in ${size} tokens.`,
      )
    }
    const reply = await ask(exchange, request, http)
    if (reply.fault?.kind === 'status') return chatError(reply.fault)

    // This API caches without being asked, and does not bill for the write.
    const marked = { ...request, cache_control: { type: 'ephemeral' } } as const
    const read = cache.use(marked, pieces, CHAT_MODEL, now()).cache_read_input_tokens ?? 0
    const out = compose(
      { ...reply, thinking: false },
      { request, pieces, model: CHAT_MODEL, bare },
      {
        input_tokens: size - read,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: 0,
        cache_creation: null,
      },
    )
    exchange.reply = out.message
    return chatResponse(out, { sent, reply, bare: bare === true }, http.signal)
  }

  return { handle, exchanges }
}

export function endpointOf(http: Request): Exchange['endpoint'] {
  const { pathname } = new URL(http.url)
  if (pathname.endsWith('/chat/completions')) return 'chat'
  return pathname.endsWith('/count_tokens') ? 'count_tokens' : 'messages'
}

function gist(content: string | Block[]): string {
  return typeof content === 'string' ? content : content.map(readable).join('')
}

function checkEnvelope(http: Request, { apiKey, bare }: FakeOptions): void {
  const { pathname } = new URL(http.url)
  const served = ['/v1/messages', '/v1/chat/completions']
  if (!bare || bare === 'llama.cpp') served.push('/v1/messages/count_tokens')
  if (http.method !== 'POST' || !served.includes(pathname)) {
    refuse('unknown-endpoint', `Not found: ${http.method} ${pathname}`)
  }
  const bearer = http.headers.get('authorization')?.replace(/^Bearer ?/i, '')
  const key = bearer ?? (endpointOf(http) !== 'chat' && http.headers.get('x-api-key'))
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
