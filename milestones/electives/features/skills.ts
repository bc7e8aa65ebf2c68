// e4
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e4 feature
//
export function skills(host: Host): Feature {
  return todo<Feature>('e4')
}
// #endregion
