// Cuts a list of search results to what one tool result should hold.
import { MAX_RESULTS } from './search.ts'

const MAX_PAGE_CHARS = 25_000
const SKIPPED = 'Ignored files and binary content were skipped, unless path names them.'

/** As many results from the front as fit, and always at least one. */
function fitting<T>(results: T[], format: (result: T) => string): string[] {
  const shown = results.slice(0, MAX_RESULTS).map(format)
  while (shown.length > 1 && shown.join('\n').length > MAX_PAGE_CHARS) shown.pop()
  return shown
}

export function pageOf<T>(results: T[], format: (result: T) => string): string {
  if (results.length === 0) return `No matches. ${SKIPPED} Try a looser pattern or a wider path.`
  const shown = fitting(results, format)
  const rest = results.length - shown.length
  if (rest > 0) shown.push(`[${rest} more not shown. Narrow the pattern, path or include.]`)
  return shown.join('\n')
}
