// e7
import type { Feature, Host } from './feature.ts'

// #region e7 feature
export function sandbox(_host: Host): Feature {
  return {}
}
// #endregion
