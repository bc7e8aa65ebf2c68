// e6
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e6 feature
//
export function webFetch(host: Host): Feature {
  return todo<Feature>('e6')
}
// #endregion
