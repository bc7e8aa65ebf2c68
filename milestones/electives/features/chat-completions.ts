// e8
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e8 feature
//
export function chatCompletions(host: Host): Feature {
  return todo<Feature>('e8', {})
}
// #endregion
