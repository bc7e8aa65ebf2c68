// The heart of the policy: from the facts of an action to allow, ask or deny.
import type { Risk } from '../core/tool.ts'
import type { Action } from './actions.ts'
import type { Mode } from './policy.ts'
import { todo } from '../todo.ts'

export type Decision = 'allow' | 'ask' | 'deny'

export interface Facts {
  risk: Risk
  /** A deny rule matches. */
  denied: boolean
  /** It reaches outside the working folder, or could widen the agent's own powers. */
  guarded: boolean
  /** An allow rule matches, or the user has said "always". */
  allowed: boolean
}

export function decide({ risk, denied, guarded, allowed }: Facts, mode: Mode): Decision {
  // #region m3.2 decide
  // A denied action is denied in every mode. Yolo allows all else. Short of yolo, a guarded action
  // is always asked about. Reads and allowed actions need no question, nor do writes in
  // accept-edits. Ask about the rest.
  return todo<Decision>('m3.2', denied ? 'deny' : allowed ? 'allow' : 'ask')
  // #endregion
}

/** The decision for a call that does several things, as `ls && rm x > log` does three. */
export function decideAll(actions: Action[], decideOne: (action: Action) => Decision): Decision {
  // #region m3.4 compound
  // Decide each action with `decideOne`, and return the strictest decision: deny beats ask, and ask
  // beats allow.
  return todo<Decision>('m3.4', actions.length === 1 ? decideOne(actions[0]) : 'ask')
  // #endregion
}
