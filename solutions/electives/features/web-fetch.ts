// e6
import type { Feature, Host } from './feature.ts'

// #region e6 feature
export function webFetch(_host: Host): Feature {
  return {}
}
// #endregion
