// The gate: the one place between a valid call and its effect. It enforces; the policy decides.
import type { Tool, ToolContext } from '../core/tool.ts'
import type { Policy, Verdict } from './policy.ts'
import { todo } from '../todo.ts'

export type Answer = { kind: 'yes' } | { kind: 'always' } | { kind: 'no'; reason: string }

type Question = [tool: Tool, input: unknown, verdict: Verdict, ctx: ToolContext]
export type Approve = (...question: Question) => Promise<Answer>

/** The same tool, behind the policy. A refusal is thrown, so it reaches the model as a result. */
export function gate(tool: Tool, policy: Policy, approve: Approve): Tool {
  return {
    ...tool,
    async execute(input, ctx) {
      const verdict = policy.judge(tool, input)
      // #region m3.1 gate
      // The tool runs only if `verdict` allows it, or if it says to ask and the user agrees through
      // `approve`. A refusal tells the model the rule or the user's reason. If the user says
      // always, call `policy.remember`.
      return todo<string>('m3.1')
      // #endregion
    },
  }
}
