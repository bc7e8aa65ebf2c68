// Checks that a body has the fields and types of a request, so that later checks can trust it.
import { refuse } from './rules.ts'
import {
  anything,
  boolean,
  type Check,
  count,
  dictionary,
  type Json,
  list,
  object,
  oneOf,
  string,
  tagged,
  textOrList,
  unchecked,
} from './shape.ts'
import type { ApiRequest } from './types.ts'

export { isObject, parsed } from './shape.ts'

type Endpoint = 'messages' | 'count_tokens'

const type = anything
const cache_control = object({ type: oneOf('ephemeral') }, { ttl: oneOf('5m', '1h') })
const text = object({ type, text: string }, { cache_control, citations: anything })
const source = tagged({
  base64: object({ type, media_type: string, data: string }),
  ...unchecked('url', 'file'),
})
const image = object({ type, source }, { cache_control, transformations: anything })
const media = { text, image, ...unchecked('document', 'search_result') }

/** The SDK's other types of block, the beta ones included. What they hold is not checked. */
const OTHER_BLOCKS = `server_tool_use web_search_tool_result web_fetch_tool_result
  code_execution_tool_result bash_code_execution_tool_result text_editor_code_execution_tool_result
  tool_search_tool_result container_upload advisor_tool_result mcp_tool_use mcp_tool_result
  mcp_tool_listing compaction tool_addition tool_removal fallback`.split(/\s+/)

const block = tagged({
  ...media,
  thinking: object({ type, thinking: string, signature: string }, { cache_control }),
  redacted_thinking: object({ type, data: string }, { cache_control }),
  tool_use: object(
    { type, id: string, name: string, input: dictionary },
    { cache_control, ...unchecked('caller', 'toolset_name') },
  ),
  tool_result: object(
    { type, tool_use_id: string },
    {
      cache_control,
      content: textOrList(tagged({ ...media, ...unchecked('tool_reference', 'browser_state') })),
      is_error: boolean,
      status: oneOf('running', 'completed', 'failed'),
      toolset_name: anything,
    },
  ),
  ...unchecked(...OTHER_BLOCKS),
})

const customTool = object(
  { name: string, input_schema: dictionary },
  {
    type,
    cache_control,
    description: string,
    strict: boolean,
    ...unchecked('allowed_callers', 'defer_loading', 'eager_input_streaming', 'input_examples'),
  },
)

const tool: Check = (value, path) => {
  dictionary(value, path)
  if (((value as Json).type ?? 'custom') === 'custom') customTool(value, `${path}.custom`)
}

const content = textOrList(block)
const turn = object({ role: oneOf('user', 'assistant', 'system'), content })
const systemMessage = object(
  { role: anything },
  { content, output_config: dictionary, clear_at: oneOf('next_user_message', 'never') },
)

const message: Check = (value, path) => {
  dictionary(value, path)
  const check = (value as Json).role === 'system' ? systemMessage : turn
  check(value, path)
}

const required = { model: string, messages: list(message) }
const optional = {
  cache_control,
  system: textOrList(tagged({ text })),
  tools: list(tool),
  tool_choice: tagged(unchecked('auto', 'any', 'tool', 'none')),
  thinking: tagged(unchecked('adaptive', 'enabled', 'disabled')),
  output_config: dictionary,
  speed: anything,
  // These are beta fields.
  ...unchecked('billing_policy', 'compaction', 'context_management', 'mcp_servers'),
  ...unchecked('output_format', 'resumption'),
}

const BODIES: Record<Endpoint, Check> = {
  count_tokens: object(required, optional),
  messages: object(
    { ...required, max_tokens: count },
    {
      ...optional,
      stream: boolean,
      stop_sequences: list(string),
      ...unchecked('container', 'diagnostics', 'inference_geo', 'metadata', 'service_tier'),
      ...unchecked('fallback_credit_token', 'fallbacks', 'server_timeout_minutes', 'thread'),
    },
  ),
}

export function checkShape(body: object, endpoint: Endpoint): ApiRequest {
  for (const name of ['temperature', 'top_p', 'top_k']) {
    if (name in body) refuse('sampling', `${name}: This parameter is no longer supported`)
  }
  BODIES[endpoint](body, '')
  return body as ApiRequest
}
