// e2
import type { Feature, Host } from './feature.ts'

// #region e2 feature
export function planMode(_host: Host): Feature {
  return {}
}
// #endregion
