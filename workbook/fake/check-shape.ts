// Checks that a body has the fields and types of a request, so that later checks can trust it.
// A schema library would word and order its complaints unlike the API, and take longer to load.
import { isObject, parsed } from '../base/json.ts'
import { refuse } from './rules.ts'
import type { ApiRequest, ChatRequest } from './types.ts'

type Json = Record<string, unknown>
type Check = (value: unknown, path: string) => void
type Fields = Record<string, Check>

function is(what: string, test: (value: unknown) => boolean): Check {
  return (value, path) => test(value) || refuse('wrong-type', `${path}: Input should be ${what}`)
}

const anything: Check = () => {}
const string = is('a valid string', (value) => typeof value === 'string')
const boolean = is('a valid boolean', (value) => typeof value === 'boolean')
const array = is('a valid list', Array.isArray)
const dictionary = is('a valid dictionary', isObject)
const count = is('a valid integer, 0 or more', (n) => Number.isInteger(n) && Number(n) >= 0)
const filled = is('a list of at least 1 item, or be left out', (list) => Object(list).length > 0)

const oneOf = (...choices: string[]): Check =>
  is(choices.map((choice) => `'${choice}'`).join(' or '), (v) => choices.includes(v as string))

/** Fields or kinds that may hold anything. */
const unchecked = (names: string): Fields =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, anything]))

function list(item: Check, whole = anything): Check {
  return (value, path) => {
    array(value, path)
    whole(value, path)
    for (const [index, each] of (value as unknown[]).entries()) item(each, `${path}.${index}`)
  }
}

function textOrList(item: Check): Check {
  const items = list(item)
  return (value, path) => typeof value === 'string' || items(value, path)
}

function record(check: (value: Json, path: string) => void): Check {
  return (value, path) => (isObject(value) ? check : dictionary)(value as Json, path)
}

function object(required: Fields, optional: Fields = {}): Check {
  const checks = new Map(Object.entries({ ...required, ...optional }))
  return record((value, path) => {
    const at = (key: string): string => (path ? `${path}.${key}` : key)
    const missing = Object.keys(required).find((key) => !(key in value))
    if (missing) refuse('missing-field', `${at(missing)}: Field required`)
    for (const [key, field] of Object.entries(value)) {
      const check = checks.get(key)
      if (!check) refuse('unknown-field', `${at(key)}: Extra inputs are not permitted`)
      if (field !== null || key in required) check(field, at(key))
    }
  })
}

/** Picks the check by its tag, which the real API also puts in the path. */
function tagged(kinds: Fields, tag = 'type'): Check {
  const known = oneOf(...Object.keys(kinds))
  return record((value, path) => {
    if (!(tag in value)) refuse('missing-field', `${path}.${tag}: Field required`)
    known(value[tag], `${path}.${tag}`)
    kinds[value[tag] as string](value, `${path}.${value[tag]}`)
  })
}

// The Messages API.

const [type, role, name] = [anything, anything, string]
const cache_control = object({ type: oneOf('ephemeral') }, { ttl: oneOf('5m', '1h') })
const text = object({ type, text: string }, { cache_control, citations: anything })
const base64 = object({ type, media_type: string, data: string })
const source = tagged({ base64, ...unchecked('url file') })
const image = object({ type, source }, { cache_control, transformations: anything })
const media = { text, image, ...unchecked('document search_result') }

const block = tagged({
  ...media,
  thinking: object({ type, thinking: string, signature: string }, { cache_control }),
  redacted_thinking: object({ type, data: string }, { cache_control }),
  tool_use: object(
    { type, id: string, name, input: dictionary },
    { cache_control, ...unchecked('caller toolset_name') },
  ),
  tool_result: object(
    { type, tool_use_id: string },
    {
      cache_control,
      content: textOrList(tagged({ ...media, ...unchecked('tool_reference browser_state') })),
      is_error: boolean,
      status: oneOf('running', 'completed', 'failed'),
      toolset_name: anything,
    },
  ),
  // The SDK's other types of block, the beta ones included.
  ...unchecked(`server_tool_use web_search_tool_result web_fetch_tool_result
    code_execution_tool_result bash_code_execution_tool_result text_editor_code_execution_tool_result
    tool_search_tool_result container_upload advisor_tool_result mcp_tool_use mcp_tool_result
    mcp_tool_listing compaction tool_addition tool_removal fallback`),
})

const extras = unchecked('type allowed_callers defer_loading eager_input_streaming input_examples')
const customTool = object(
  { name, input_schema: dictionary },
  { cache_control, description: string, strict: boolean, ...extras },
)
const tool = record((value, path) => {
  if ((value.type ?? 'custom') === 'custom') customTool(value, `${path}.custom`)
})

const content = textOrList(block)
const turn = object({ role: oneOf('user', 'assistant', 'system'), content })
const clear_at = oneOf('next_user_message', 'never')
const note = object({ role }, { content, output_config: dictionary, clear_at })
const message = record((value, path) => (value.role === 'system' ? note : turn)(value, path))

const required = { model: string, messages: list(message) }
const optional = {
  cache_control,
  system: textOrList(tagged({ text })),
  tools: list(tool),
  tool_choice: tagged(unchecked('auto any tool none')),
  thinking: tagged(unchecked('adaptive enabled disabled')),
  output_config: dictionary,
  speed: anything,
  // These are beta fields.
  ...unchecked('billing_policy compaction context_management mcp_servers output_format resumption'),
}
const forReply = {
  stream: boolean,
  stop_sequences: list(string),
  ...unchecked(`container diagnostics inference_geo metadata service_tier fallback_credit_token
    fallbacks server_timeout_minutes thread`),
}
const BODIES = {
  count_tokens: object(required, optional),
  messages: object({ ...required, max_tokens: count }, { ...optional, ...forReply }),
}

export function checkShape(body: object, endpoint: keyof typeof BODIES): ApiRequest {
  const sampling = ['temperature', 'top_p', 'top_k'].find((name) => name in body)
  if (sampling) refuse('sampling', `${sampling}: This parameter is no longer supported`)
  BODIES[endpoint](body, '')
  return body as ApiRequest
}

/** Without its `anthropic-beta` header, a beta field is an unknown one. A beta's name ends in a date. */
export function checkBetas(request: ApiRequest, header: string | null): void {
  const sent = (header ?? '').split(',').map((name) => name.trim().replace(/(-\d+){3}$/, ''))
  function needs(holder: object, path: string, field: string, ...betas: string[]): void {
    if (!(field in holder) || betas.some((beta) => sent.includes(beta))) return
    refuse('beta-header', `${path}${field}: Extra inputs are not permitted`)
  }
  needs(request, '', 'context_management', 'context-management', 'compact')
  for (const [index, message] of request.messages.entries()) {
    const path = `messages.${index}.`
    // The second name is the one that Claude Code sends.
    needs(message, path, 'output_config', 'mid-conversation-output-config', 'per-turn-control')
    needs(message, path, 'clear_at', 'mid-conversation-system-clear-at')
  }
}

// Chat Completions.

const part = { text: object({ type, text: string }) }
const words = textOrList(tagged(part))
const image_url = object({ type, image_url: object({ url: string }, { detail: string }) })
const anyParts = textOrList(tagged({ ...part, image_url, ...unchecked('input_audio file') }))
const ofFunction = { type: oneOf('function') }
// Local servers parse the arguments of earlier calls, to fill in the model's template.
const json = is('a JSON object in a string', (text) => typeof text === 'string' && !!parsed(text))
const called = { id: string, ...ofFunction, function: object({ name, arguments: json }) }
const call = object(called, unchecked('extra_content'))
const reasoning = unchecked('reasoning_content reasoning reasoning_details')
const said = { content: words, name, tool_calls: list(call, filled), ...reasoning }
const instruction = object({ role, content: words }, { name })
const roles = {
  system: instruction,
  developer: instruction,
  user: object({ role, content: anyParts }, { name }),
  assistant: object({ role }, { ...said, ...unchecked('refusal audio annotations') }),
  tool: object({ role, content: words, tool_call_id: string }),
}
const declared = object({ name }, { description: string, parameters: dictionary, strict: boolean })

const chatBody = object(
  { model: string, messages: list(tagged(roles, 'role')) },
  {
    tools: list(object({ ...ofFunction, function: declared }), filled),
    max_tokens: count,
    max_completion_tokens: count,
    stream: boolean,
    stream_options: object({}, { include_usage: boolean, include_obfuscation: boolean }),
    ...unchecked(`audio frequency_penalty logit_bias logprobs metadata modalities moderation n
      parallel_tool_calls prediction presence_penalty prompt_cache_key prompt_cache_options
      prompt_cache_retention reasoning_effort response_format safety_identifier seed service_tier
      stop store temperature tool_choice top_logprobs top_p user verbosity web_search_options`),
  },
)

export function checkChatShape(body: object): ChatRequest {
  chatBody(body, '')
  return body as ChatRequest
}
