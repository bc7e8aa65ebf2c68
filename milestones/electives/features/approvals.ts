// e1
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e1 feature
//
export function approvals(host: Host): Feature {
  return todo<Feature>('e1')
}
// #endregion
