// What a hook meant by its exit code and its output, as Claude Code's protocol has it.
import { z } from 'zod'
import { clip } from '../lib/text.ts'
import type { HookEvent } from './config.ts'
import type { ProcessResult } from './run.ts'
import { todo } from '../todo.ts'

const MAX_TEXT_CHARS = 10_000

export interface HookAnswer {
  /** Why the hook objects. What an objection does depends on the event. */
  block?: string
  permission?: 'allow' | 'ask'
  /** Replaces the whole of a tool's input. */
  input?: object
  /** For the model. */
  context?: string
  /** For the person. */
  message?: string
  /** Why the whole turn must end. */
  halt?: string
}

const text = z.string().optional()
const outputSchema = z.object({
  continue: z.boolean().optional(),
  stopReason: text,
  systemMessage: text,
  decision: text,
  reason: text,
  hookSpecificOutput: z
    .object({
      permissionDecision: z.enum(['allow', 'ask', 'deny', 'defer']).optional(),
      permissionDecisionReason: text,
      updatedInput: z.looseObject({}).optional(),
      additionalContext: text,
    })
    .default({}),
})

/** What the agent should do, given how a hook ended and what it printed. */
export function answerOf(event: HookEvent, { code, stdout, stderr }: ProcessResult): HookAnswer {
  const json = parseOutput(stdout)
  // #region m9.5 answer
  // Exit code 2 blocks, with stderr as the reason. Otherwise `json`, if there is any, decides: the
  // lesson lists its fields. Any other failure is a message for the person, with stderr and the
  // code or "timed out". Plain output is context only for UserPromptSubmit.
  return todo<HookAnswer>('m9.5', {})
  // #endregion
}

/** Undefined for plain text. JSON of the wrong shape must not pass unseen, so it becomes a message. */
function parseOutput(stdout: string): z.infer<typeof outputSchema> | undefined {
  // Trimming also drops a byte order mark, which JSON.parse would refuse.
  const json = stdout.trim()
  if (!json.startsWith('{')) return undefined
  try {
    return outputSchema.parse(JSON.parse(json))
  } catch {
    return outputSchema.parse({
      systemMessage: `A hook printed JSON that was not understood: ${stdout}`,
    })
  }
}

/** Several hooks' answers as one. The strictest wins. */
export function combine(answers: HookAnswer[]): HookAnswer {
  const joined = (key: 'block' | 'context' | 'message' | 'halt') => {
    const texts = answers.flatMap((answer) => answer[key] ?? [])
    return texts.length > 0 ? clip(texts.join('\n').trim(), MAX_TEXT_CHARS) : undefined
  }
  const permissions = answers.map(({ permission }) => permission)
  return {
    block: joined('block'),
    context: joined('context'),
    message: joined('message'),
    halt: joined('halt'),
    input: answers.findLast(({ input }) => input)?.input,
    permission: permissions.includes('ask') ? 'ask' : permissions.find(Boolean),
  }
}
