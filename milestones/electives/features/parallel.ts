// Parallel tool calls. The loop still takes one call at a time, but the reads that come next have
// already started.

import { todo } from '../todo.ts'

// #region e3 feature
//
import type { Feature, Host } from './feature.ts'

export function parallel(host: Host): Feature {
  return todo<Feature>('e3', {})
}
// #endregion
