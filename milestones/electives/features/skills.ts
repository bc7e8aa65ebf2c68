// Skills: folders of instructions. The model always sees their descriptions, and loads the rest
// when a task calls for it.

import { todo } from '../todo.ts'

// #region e4 feature
//
import type { Feature, Host } from './feature.ts'

export function skills(host: Host): Feature {
  return todo<Feature>('e4', {})
}
// #endregion
