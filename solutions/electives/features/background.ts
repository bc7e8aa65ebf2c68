// e5
import type { Feature, Host } from './feature.ts'

// #region e5 feature
export function background(_host: Host): Feature {
  return {}
}
// #endregion
