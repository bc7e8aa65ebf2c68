// What a hook meant by its exit code and its output, as Claude Code's protocol has it.
import { z } from 'zod'
import { clip } from '../lib/text.ts'
import type { HookEvent } from './config.ts'
import type { ProcessResult } from './run.ts'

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
  if (code === 2) return { block: stderr.trim() }
  if (!json) {
    // Exit code 1 is a hook that broke, not one that objects.
    const how = code === null ? 'was killed or timed out' : `failed with exit code ${code}`
    if (code !== 0) return { message: `A ${event} hook ${how}. ${stderr}`.trim() }
    return event === 'UserPromptSubmit' ? { context: stdout.trim() } : {}
  }
  const { permissionDecision: decision, ...specific } = json.hookSpecificOutput
  const answer: HookAnswer = {
    message: json.systemMessage,
    context: specific.additionalContext,
    input: specific.updatedInput,
  }
  if (json.continue === false) answer.halt = json.stopReason ?? ''
  if (json.decision === 'block') answer.block = json.reason ?? ''
  if (decision === 'deny') answer.block = specific.permissionDecisionReason ?? ''
  if (decision === 'allow' || decision === 'ask') answer.permission = decision
  return answer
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
