// Lets a person see the work that they were not asked about.
import type { Middleware } from '../core/chain.ts'
import type { Tool } from '../core/tool.ts'
import { clip } from '../lib/text.ts'
import { tryOr } from '../lib/try-or.ts'
import type { Terminal } from './terminal.ts'

const MAX_DIFF_CHARS = 3000

/** Shows a write's diff, unless a question has just done so, and a clock while a program runs. */
export function showProgress({ screen, isInteractive }: Terminal): Middleware<Tool> {
  return (tool) => ({
    ...tool,
    execute(input, ctx) {
      const run = () => tool.execute(input, ctx)
      if (tool.risk === 'execute') return screen.spinner.during(run, 'Running')
      // Reads may overlap, so one's preview could land under the question about another.
      if (tool.risk === 'read') return run()
      // If the preview throws, so will the call, which says why.
      const diff = isInteractive && tryOr('', () => tool.preview?.(input, ctx))
      if (diff && diff !== screen.lastPreview) screen.preview(clip(diff, MAX_DIFF_CHARS))
      return run()
    },
  })
}
