// Pagination: shows as many search results as one tool result should hold, and says how to get the rest.
import type { ToolContext } from '../core/tool.ts'
import { resolvePath, showPath } from '../lib/paths.ts'
import { MAX_RESULTS, type Scope } from './search.ts'

const MAX_PAGE_CHARS = 25_000

type Format<T> = (result: T) => string

/** As many results from the front as fit, and always at least one. */
function fitting<T>(results: T[], format: Format<T>): string[] {
  const shown = results.slice(0, MAX_RESULTS).map(format)
  while (shown.length > 1 && shown.join('\n').length > MAX_PAGE_CHARS) shown.pop()
  return shown
}

/** How a search was understood. "No matches" means little until you know where it looked. */
export function describeScope({ path, include, exclude }: Scope, ctx: ToolContext): string {
  const place = `Searched ${showPath(resolvePath(path, ctx), ctx)}`
  const filters = [include && `only ${include}`, exclude && `not ${exclude}`]
  return [place, ...filters, 'skipping ignored files and binary content'].filter(Boolean).join(', ')
}

/** One page of `results`, after skipping `offset` of them, under a line that echoes `scope`. */
export function pageOf<T>(results: T[], format: Format<T>, offset: number, scope: string): string {
  // #region m7.1 paging
  const total = results.length
  if (total === 0) return `[${scope}]\nNo matches. Try a looser pattern or a wider path.`
  if (offset >= total) throw new Error(`There are only ${total} results. Use a lower offset.`)
  const shown = fitting(results.slice(offset), format)
  // Long results make a short page, so the next offset comes from what was really shown.
  const next = offset + shown.length
  if (next < total) {
    shown.push(`[${total - next} more not shown. Use offset=${next}, or narrow the search.]`)
  }
  return [`[${scope}: ${offset + 1} to ${next} of ${total}]`, ...shown].join('\n')
  // #endregion
}
