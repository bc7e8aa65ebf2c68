// e6: web_fetch brings a page back as Markdown, from a host that the user has approved.

import { todo } from '../todo.ts'

// #region e6 feature
//
import type { Feature, Host } from './feature.ts'

export function webFetch(host: Host): Feature {
  return todo<Feature>('e6', {})
}
// #endregion
