// Another provider: a Chat Completions server behind the same `Ask`, so nothing above it changes.

import { todo } from '../todo.ts'

// #region e8 feature
//
import type { Feature, Host } from './feature.ts'

export function chatCompletions(host: Host): Feature {
  return todo<Feature>('e8', {})
}
// #endregion
