// e2: plan mode. The agent only explores, until the user approves its plan.

import { todo } from '../todo.ts'

// #region e2 feature
//
import type { Feature, Host } from './feature.ts'

export function planMode(host: Host): Feature {
  return todo<Feature>('e2', {})
}
// #endregion
