// e3
import type { Feature, Host } from './feature.ts'

// #region e3 feature
export function parallel(_host: Host): Feature {
  return {}
}
// #endregion
