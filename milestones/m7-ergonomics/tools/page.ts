// Pagination: shows as many search results as one tool result should hold, and says how to get the rest.
import type { ToolContext } from '../core/tool.ts'
import { resolvePath, showPath } from '../lib/paths.ts'
import { MAX_RESULTS, type Scope } from './search.ts'
import { todo } from '../todo.ts'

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
  // Open with a line in [brackets] that holds `scope`, the positions of the first and last result
  // shown, and the total. If results remain, end with a line in brackets that holds their count and
  // `offset=N`. With no results, give `scope` and "No matches". An offset past the end is an error
  // that gives the total.
  return todo<string>('m7.1')
  // #endregion
}
