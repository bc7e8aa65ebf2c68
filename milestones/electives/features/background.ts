// e5
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e5 feature
//
export function background(host: Host): Feature {
  return todo<Feature>('e5')
}
// #endregion
