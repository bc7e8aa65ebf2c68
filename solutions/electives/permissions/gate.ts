// The gate: the one place between a valid call and its effect. It enforces; the policy decides.
import type { Tool, ToolContext } from '../core/tool.ts'
import type { HookDecision, Policy, Verdict } from './policy.ts'

export type Answer = { kind: 'yes' } | { kind: 'always' } | { kind: 'no'; reason: string }

type Question = [tool: Tool, input: unknown, verdict: Verdict, ctx: ToolContext]
export type Approve = (...question: Question) => Promise<Answer>
type AskHooks = (ctx: ToolContext) => HookDecision | undefined

/** The same tool, behind the policy. A refusal is thrown, so it reaches the model as a result. */
export function gate(
  tool: Tool,
  policy: Pick<Policy, 'judge' | 'remember'>,
  approve: Approve,
  hookDecision?: AskHooks,
): Tool {
  return {
    ...tool,
    async execute(input, ctx) {
      const verdict = policy.judge(tool, input, hookDecision?.(ctx))
      // #region m3.1 gate
      if (verdict.decision === 'deny') {
        throw new Error(`Denied by the rule ${verdict.rule}. Do not look for a way round it.`)
      }
      if (verdict.decision === 'ask') {
        const answer = await approve(tool, input, verdict, ctx)
        if (answer.kind === 'no') {
          const reason = answer.reason && ` Reason: ${answer.reason}`
          throw new Error(`This call was refused, so do not repeat it.${reason}`)
        }
        if (answer.kind === 'always') policy.remember(verdict)
      }
      return tool.execute(input, ctx)
      // #endregion
    },
  }
}
