// e3
import type { Feature, Host } from './feature.ts'
import { todo } from '../todo.ts'

// #region e3 feature
//
export function parallel(host: Host): Feature {
  return todo<Feature>('e3')
}
// #endregion
