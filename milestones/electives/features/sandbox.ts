// e7: with --sandbox, the operating system confines each command, so most need no question.

import { todo } from '../todo.ts'

// #region e7 feature
//
import type { Feature, Host } from './feature.ts'

export function sandbox(host: Host): Feature {
  return todo<Feature>('e7', {})
}
// #endregion
