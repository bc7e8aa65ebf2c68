// Checks a Chat Completions request: its fields, and that every tool call is paired with one result.
import { type RuleName, refuse } from '../rules.ts'
import {
  anything,
  boolean,
  type Check,
  count,
  dictionary,
  is,
  list,
  object,
  oneOf,
  parsed,
  string,
  tagged,
  textOrList,
  unchecked,
} from '../shape.ts'
import type { ChatRequest, HttpError, Refusal } from '../types.ts'

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/

/** The rules whose usual explanation speaks of the Messages API. */
const EXPLANATIONS: Partial<Record<RuleName, string>> = {
  'unanswered-call':
    "Each of an assistant message's tool_calls needs a `tool` message with its id, before any other message.",
  'orphan-result':
    'A `tool` message must answer one of the tool_calls of the assistant message before it.',
  'repeated-result': 'Each call takes exactly one `tool` message. This one was answered twice.',
  'empty-message': 'An assistant message needs content or tool_calls.',
  'tool-name': 'A tool name is 1 to 64 letters, digits, underscores and hyphens.',
  'schema-type': "A function's parameters must have type 'object' at their root.",
  'unknown-field':
    "Chat Completions refuses fields that it does not know, such as the Messages API's system, input_schema, is_error and cache_control.",
  'bad-key': 'The API key is missing or wrong. The agent reads it from OPENAI_API_KEY.',
}
const CODES: Partial<Record<RuleName, string>> = {
  'too-long': 'context_length_exceeded',
  'bad-key': 'invalid_api_key',
  'unknown-field': 'unknown_parameter',
  'missing-field': 'missing_required_parameter',
}

export function inChatTerms(refusal: Refusal): Refusal & HttpError {
  const { rule, explanation } = refusal
  return { ...refusal, explanation: EXPLANATIONS[rule] ?? explanation, code: CODES[rule] }
}

function some(item: Check): Check {
  return (value, path) => {
    list(item)(value, path)
    is('a list of at least 1 item, or be left out', () => (value as []).length > 0)(value, path)
  }
}

const [type, role, name] = [anything, anything, string]
const text = object({ type, text: string })
const content = textOrList(tagged({ text }))
const media = textOrList(tagged({ text, ...unchecked('image_url', 'input_audio', 'file') }))
// Local servers parse the arguments of earlier calls, to fill in the model's template.
const json = is(
  'a JSON object in a string',
  (value) => typeof value === 'string' && !!parsed(value),
)
const call = object({
  id: string,
  type: oneOf('function'),
  function: object({ name, arguments: json }),
})

const message = tagged(
  {
    system: object({ role, content }, { name }),
    developer: object({ role, content }, { name }),
    user: object({ role, content: media }, { name }),
    assistant: object(
      { role },
      { content, name, tool_calls: some(call), ...unchecked('refusal', 'audio', 'annotations') },
    ),
    tool: object({ role, content, tool_call_id: string }),
  },
  'role',
)

const tool = object({
  type: oneOf('function'),
  function: object({ name }, { description: string, parameters: dictionary, strict: boolean }),
})

const OTHER_FIELDS = `audio frequency_penalty logit_bias logprobs metadata modalities moderation n
  parallel_tool_calls prediction presence_penalty prompt_cache_key prompt_cache_options
  prompt_cache_retention reasoning_effort response_format safety_identifier seed service_tier stop
  store temperature tool_choice top_logprobs top_p user verbosity web_search_options`.split(/\s+/)

const body = object(
  { model: string, messages: list(message) },
  {
    tools: some(tool),
    max_tokens: count,
    max_completion_tokens: count,
    stream: boolean,
    stream_options: object({}, { include_usage: boolean, include_obfuscation: boolean }),
    ...unchecked(...OTHER_FIELDS),
  },
)

export function checkChatShape(sent: object): ChatRequest {
  body(sent, '')
  return sent as ChatRequest
}

export function checkChat(sent: object): ChatRequest {
  const request = checkChatShape(sent)
  if (request.stream_options && !request.stream) {
    refuse('unknown-field', "stream_options: only allowed when 'stream' is true")
  }
  for (const [index, tool] of (request.tools ?? []).entries()) {
    if (tool.type !== 'function') continue
    const { name, parameters } = tool.function
    const path = `tools.${index}.function`
    if (!TOOL_NAME.test(name)) {
      refuse('tool-name', `${path}.name: String should match pattern '${TOOL_NAME.source}'`)
    }
    if (parameters && parameters.type !== 'object') {
      refuse('schema-type', `${path}.parameters.type: Input should be 'object'`)
    }
  }
  checkMessages(request.messages)
  return request
}

function checkMessages(messages: ChatRequest['messages']): void {
  if (messages.length === 0) refuse('no-messages', 'messages: at least one message is required')
  let asked: string[] = []
  const open = new Set<string>()
  function checkAnswered(): void {
    if (open.size === 0) return
    refuse(
      'unanswered-call',
      `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. These have none: ${[...open].join(', ')}`,
    )
  }
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      const id = message.tool_call_id
      if (!asked.includes(id)) {
        refuse(
          'orphan-result',
          `messages.${index}: a message with role 'tool' must answer a preceding message with 'tool_calls'. None has the id ${id}.`,
        )
      }
      if (!open.delete(id)) refuse('repeated-result', `messages.${index}: ${id} is answered twice`)
      continue
    }
    checkAnswered()
    asked = message.role === 'assistant' ? (message.tool_calls ?? []).map(({ id }) => id) : []
    for (const id of asked) open.add(id)
    if (message.content == null && asked.length === 0) {
      refuse('empty-message', `messages.${index}.content: expected a string, got null`)
    }
  }
  checkAnswered()
}
