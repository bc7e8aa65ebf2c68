// e1: fewer questions, and better ones. A command that only reads needs none.

import { todo } from '../todo.ts'

// #region e1 feature
//
import type { Feature, Host } from './feature.ts'

export function approvals(host: Host): Feature {
  return todo<Feature>('e1', {})
}
// #endregion
