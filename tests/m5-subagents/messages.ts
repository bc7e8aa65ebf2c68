// Messages and blocks, for the tests that hand a history straight to a task's function.
import type Anthropic from '@anthropic-ai/sdk'

type Block = Anthropic.ContentBlockParam
export type Message = { role: 'user' | 'assistant'; content: Block[] }

const blockOf = (part: string | Block): Block =>
  typeof part === 'string' ? { type: 'text', text: part } : part

export function user(...parts: (string | Block)[]): Message {
  return { role: 'user', content: parts.map(blockOf) }
}

export function assistant(...parts: (string | Block)[]): Message {
  return { role: 'assistant', content: parts.map(blockOf) }
}

export function toolUse(id: string, input: object = {}, name = 'read_file'): Block {
  return { type: 'tool_use', id, name, input }
}

export function toolResult(id: string, content: string, isError = false): Block {
  return { type: 'tool_result', tool_use_id: id, content, ...(isError && { is_error: true }) }
}
