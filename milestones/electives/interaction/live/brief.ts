// Leaves out of a call or a result what would only bury the rest on a screen.
import type { Call, Result } from '../../core/calls.ts'
import { linesOf } from '../../lib/text.ts'

/** A diff or a checklist follows, and shows these better. */
const SHOWN_LATER: Record<string, string[] | undefined> = {
  edit_file: ['old_str', 'new_str'],
  write_file: ['content'],
  todo_write: ['todos'],
}

export function briefCall(call: Call): Call {
  const isShown = ([key]: [string, unknown]) => !SHOWN_LATER[call.name]?.includes(key)
  return { ...call, input: Object.fromEntries(Object.entries(call.input ?? {}).filter(isShown)) }
}

/** Of a file that was read, the person needs only to know how much. Any note in it stays. */
export function briefResult(result: Result, toolName?: string): Result {
  if (toolName !== 'read_file' || result.is_error) return result
  const lines = linesOf(result.content)
  const numbers = lines.flatMap((line) => /^(\d+)\t/.exec(line)?.[1] ?? [])
  if (numbers.length === 0) return result
  const notes = lines.filter((line) => line !== '' && !/^\d+\t/.test(line))
  return { ...result, content: [`Lines ${numbers[0]} to ${numbers.at(-1)}`, ...notes].join('\n') }
}
