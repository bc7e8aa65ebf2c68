// e4
import type { Feature, Host } from './feature.ts'

// #region e4 feature
export function skills(_host: Host): Feature {
  return {}
}
// #endregion
