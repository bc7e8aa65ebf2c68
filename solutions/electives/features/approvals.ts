// e1
import type { Feature, Host } from './feature.ts'

// #region e1 feature
export function approvals(_host: Host): Feature {
  return {}
}
// #endregion
