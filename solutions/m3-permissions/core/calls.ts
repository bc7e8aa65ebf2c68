// Runs one tool call. Whatever goes wrong becomes a result, so that the model can try another way.
import { existsSync } from 'node:fs'
import type Anthropic from '@anthropic-ai/sdk'
import { z } from 'zod'
import { clip } from '../lib/text.ts'
import { messageOf } from './errors.ts'
import type { Tool, ToolContext } from './tool.ts'

export type Call = Anthropic.ToolUseBlockParam
export type Result = Anthropic.ToolResultBlockParam & { content: string }
export type Run = (call: Call) => Promise<Result>

/** No result is longer, whichever tool made it: it is sent again with every later request. */
const MAX_RESULT_CHARS = 30_000
const NOT_JSON = 'The input is not valid JSON, or is no object. The call did not run. Try again.'

export async function runCall(call: Call, tools: Tool[], ctx: ToolContext): Promise<Result> {
  if ('invalid_json' in Object(call.input)) return errorResult(call, NOT_JSON)
  const result = await tryCall(call, tools, ctx)
  if (!result.is_error) return result
  // A tool fails in its own words, which would send the model after the wrong cause.
  if (ctx.signal.aborted) return errorResult(call, `Cancelled by the user.\n${result.content}`)
  if (!existsSync(ctx.cwd)) return errorResult(call, `The working folder, ${ctx.cwd}, is gone.`)
  return result
}

async function tryCall(call: Call, tools: Tool[], ctx: ToolContext): Promise<Result> {
  const found = tools.find(({ name }) => name === call.name)
  const tool = found && strictFor(call, found)
  // #region m1.2 run-call
  if (!tool) {
    const names = tools.map(({ name }) => name).join(', ')
    return errorResult(call, `There is no tool named ${call.name}. Use one of: ${names}.`)
  }
  const input = tool.schema.safeParse(call.input)
  if (!input.success) {
    return errorResult(call, `Fix the input and call again.\n${z.prettifyError(input.error)}`)
  }
  try {
    return okResult(call, await tool.execute(input.data, ctx))
  } catch (error) {
    return errorResult(call, messageOf(error))
  }
  // #endregion
}

/** A parameter that the model made up must not be dropped in silence: it may be `dry_run`. */
function strictFor({ input }: Call, tool: Tool): Tool {
  const { schema } = tool
  if (!(schema instanceof z.ZodObject) || schema.def.catchall) return tool
  const isMadeUp = (key: string) => !Object.hasOwn(schema.shape, key)
  return Object.keys(Object(input)).some(isMadeUp) ? { ...tool, schema: schema.strict() } : tool
}

export function okResult(call: Call, text: string): Result {
  const fitted = clip(text, MAX_RESULT_CHARS, 'ask for less at once')
  const content = fitted.trim() === '' ? '(no output)' : fitted
  return { type: 'tool_result', tool_use_id: call.id, content }
}

export function errorResult(call: Call, text: string): Result {
  return { ...okResult(call, text), is_error: true }
}
