// e8
import type { Feature, Host } from './feature.ts'

// #region e8 feature
export function chatCompletions(_host: Host): Feature {
  return {}
}
// #endregion
