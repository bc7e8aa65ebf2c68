// Background commands: the model starts one, goes on working, reads its new output, and stops it.

import { todo } from '../todo.ts'

// #region e5 feature
//
import type { Feature, Host } from './feature.ts'

export function background(host: Host): Feature {
  return todo<Feature>('e5', {})
}
// #endregion
