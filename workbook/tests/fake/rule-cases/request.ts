// What each rule on the whole request refuses and accepts: fields, tools, limits and headers.

import { assistant, body, marked, result, tool, use, user } from '../requests.ts'
import {
  answered,
  beta,
  chat,
  effort,
  HAIKU,
  replied,
  system,
  thought,
  withEffort,
} from './setup.ts'

const schema = (more, rest = {}) => ({
  tools: [tool({ input_schema: { type: 'object', ...more }, ...rest })],
})
const marks = (count) => ({
  system: Array.from({ length: count }, (_, at) => marked(`part ${at}`)),
})
const edits = { context_management: { edits: [] } }
const budget = { type: 'enabled', budget_tokens: 1024 }
const padded = (megabytes) => ({ raw: JSON.stringify(body()).padEnd(megabytes * 2 ** 20) })

export const REQUEST_CASES = {
  'tool-name': {
    refuses: ['a.b', '', 'x'.repeat(129)].map((name) => ({ tools: [tool({ name })] })),
    accepts: ['mcp__a-b__C1', 'x'.repeat(128)].map((name) => ({ tools: [tool({ name })] })),
  },
  'repeated-tool': {
    refuses: [{ tools: [tool(), tool()] }],
    accepts: [{ tools: [tool(), tool({ name: 'Look' })] }],
  },
  'schema-type': {
    refuses: [schema({ type: 'string' }), schema({ type: undefined })],
    accepts: [schema({ $schema: 'any' }), { tools: [] }],
  },
  'schema-draft': {
    refuses: [schema({ properties: { a: { items: [{}] } } }), schema({ required: 'a' })],
    accepts: [schema({ properties: { a: { prefixItems: [{}], items: false } } })],
  },
  'schema-combinator': {
    refuses: ['oneOf', 'allOf', 'anyOf'].map((key) => schema({ [key]: [] })),
    accepts: [schema({ properties: { a: { anyOf: [{}] } } })],
  },
  'strict-schema': {
    refuses: [schema({ properties: { a: { nullable: true } } }, { strict: true })],
    accepts: [
      schema({ properties: { a: { nullable: true } } }),
      schema({ properties: { nullable: {} } }, { strict: true }),
    ],
  },
  'unknown-field': {
    refuses: [
      { messages: [{ ...user('hi'), id: 'msg_1' }] },
      { maxTokens: 1 },
      { messages: [{ ...effort, ...user('hi') }], ...withEffort },
      { tools: [tool({ risk: 'read' })] },
    ],
    accepts: [
      replied({ type: 'text', text: 'a', citations: null }),
      chat(assistant({ ...use(), caller: { type: 'direct' } }), user(result())),
    ],
    says: 'messages.0.id: Extra inputs are not permitted',
  },
  'beta-header': {
    refuses: [
      edits,
      { ...edits, ...withEffort },
      chat(effort),
      chat({ ...system, clear_at: 'never' }),
    ],
    accepts: [
      { ...edits, ...beta('other-2026-01-01, context-management-2025-06-27') },
      { ...edits, ...beta('compact-2026-01-12') },
      { ...chat({ ...effort, ...system }), ...beta('per-turn-control-2026-07-01') },
      { ...chat({ ...effort, content: [] }), ...withEffort },
      {
        ...chat({ ...system, clear_at: 'never' }),
        ...beta('mid-conversation-system-clear-at-2026-08-21'),
      },
    ],
    says: 'context_management: Extra inputs are not permitted',
  },
  effort: {
    refuses: [
      { output_config: { effort: 'xhigh' }, model: 'claude-opus-4-6' },
      { output_config: { effort: 'low' }, model: HAIKU },
    ],
    accepts: [
      { output_config: { effort: 'xhigh' }, model: 'claude-opus-4-7' },
      { output_config: { effort: 'max' }, model: 'claude-opus-4-6' },
    ],
  },
  'missing-field': {
    refuses: [
      { max_tokens: undefined },
      answered(result('a', { tool_use_id: undefined })),
      replied({ text: 'a' }),
    ],
    accepts: [{ max_tokens: undefined, path: '/v1/messages/count_tokens' }],
    says: 'max_tokens: Field required',
  },
  'wrong-type': {
    refuses: [
      { messages: 'hi' },
      { messages: [null] },
      chat({ role: 'tool', content: 'a' }),
      answered(result('a', { content: { a: 1 } })),
      { max_tokens: 1.5 },
      replied({ type: 'tool_call' }),
    ],
    accepts: [
      { max_tokens: 0 },
      replied({ type: 'tool_search_tool_result' }, { type: 'compaction' }),
      answered(result('a', { content: [{ type: 'text', text: 'a' }] })),
    ],
  },
  sampling: {
    refuses: [{ temperature: 1 }, { top_p: 1 }, { top_k: 0 }],
    accepts: [{ output_config: { effort: 'low' } }],
  },
  'forced-tool': {
    refuses: [{ tool_choice: { type: 'any' } }, { tool_choice: { type: 'tool', name: 'look' } }],
    accepts: [
      { tool_choice: { type: 'none' } },
      { tool_choice: { type: 'any' }, tools: [tool()], model: 'claude-sonnet-5' },
    ],
  },
  'thinking-mode': {
    refuses: [
      { thinking: budget },
      { thinking: { type: 'disabled' } },
      { thinking: { type: 'adaptive' }, model: HAIKU },
    ],
    accepts: [
      { thinking: { type: 'adaptive' } },
      { thinking: budget, max_tokens: 2000, model: HAIKU },
      { thinking: { type: 'disabled' }, model: 'claude-sonnet-5-5' },
    ],
  },
  'invalid-json': {
    refuses: [{ raw: '{"model":' }, { raw: '[]' }],
    accepts: [{ raw: JSON.stringify(body(), null, 2) }],
  },
  'lone-surrogate': {
    refuses: [replied('😀'.slice(0, 1)), replied(`a${'😀'.slice(1)}`)],
    accepts: [
      replied('😀'),
      replied('\\ud83d'),
      { raw: JSON.stringify(body(replied('😀'))).replace('😀', '\\ud83d\\ude00') },
    ],
  },
  'too-long': {
    refuses: [{ messages: [user('x'.repeat(20_001))] }, { system: 'x'.repeat(20_000) }],
    accepts: [{ messages: [user('x'.repeat(20_000))], max_tokens: 32_000 }],
    says: 'prompt is too long: 5001 tokens > 5000 maximum',
  },
  'max-tokens': {
    refuses: [{ max_tokens: 128_001 }, { max_tokens: 64_001, model: HAIKU }],
    accepts: [{ max_tokens: 128_000 }],
  },
  'cache-marks': {
    refuses: [marks(5), { ...marks(4), cache_control: { type: 'ephemeral' } }],
    accepts: [marks(4)],
  },
  'cache-placement': {
    refuses: [
      { system: [marked('a'), marked('b', '1h')] },
      replied({ ...thought, cache_control: { type: 'ephemeral' } }, 'Hello.'),
    ],
    accepts: [{ system: [marked('a', '1h'), marked('b')] }],
  },
  'too-large': {
    refuses: [padded(33)],
    accepts: [padded(32)],
    status: 413,
    type: 'request_too_large',
  },
  'bad-key': {
    refuses: [
      { headers: {} },
      { headers: { 'x-api-key': 'other' } },
      { headers: { authorization: 'Bearer other' } },
    ],
    accepts: [{ headers: { authorization: 'Bearer key' } }, { headers: { 'x-api-key': 'key' } }],
    status: 401,
    type: 'authentication_error',
  },
  'missing-header': {
    refuses: [
      { headers: { 'x-api-key': 'key', 'anthropic-version': '' } },
      { headers: { 'x-api-key': 'key', 'anthropic-version': '2024-10-22' } },
      { headers: { 'x-api-key': 'key', 'content-type': '' } },
    ],
    accepts: [
      { headers: { 'x-api-key': 'key', 'content-type': 'application/json; charset=utf-8' } },
    ],
  },
  'unknown-model': {
    refuses: [{ model: 'claude-sonnet-4-5' }],
    accepts: [{ model: 'claude-haiku-4-5-20251001' }],
    status: 404,
    type: 'not_found_error',
  },
  'unknown-endpoint': {
    refuses: [{ path: '/v1/complete' }],
    accepts: [{ path: '/v1/messages?beta=true' }],
    status: 404,
    type: 'not_found_error',
  },
}
