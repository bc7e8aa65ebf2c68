// e2
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e2 feature
//
export function planMode(host: Host): Feature {
  return todo<Feature>('e2')
}
// #endregion
