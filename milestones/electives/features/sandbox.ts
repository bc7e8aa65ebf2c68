// e7
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e7 feature
//
export function sandbox(host: Host): Feature {
  return todo<Feature>('e7')
}
// #endregion
