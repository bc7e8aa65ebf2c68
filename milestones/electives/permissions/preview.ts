// What a call would do, for a person to read: the command, or the diff.
import { type Effect, effectsOf, type Tool, type ToolContext } from '../core/tool.ts'
import { realPath } from '../lib/folders.ts'
import { resolvePath, showPath } from '../lib/paths.ts'

/** Throws for a change that is bound to fail, so that nobody approves it in vain. */
export function preview(tool: Tool, input: unknown, guarded: boolean, ctx: ToolContext): string {
  try {
    if (tool.preview) return tool.preview(input, ctx)
  } catch (error) {
    // "Not found" would tell the model something about a file that it has not been allowed to see.
    if (!guarded) throw error
  }
  const effects = effectsOf(tool, input)
  const rows = effects.map((effect) => describe(effect, ctx))
  const saysAll = effects.some((effect) => 'shell' in effect || tool.risk === 'read')
  return (saysAll ? rows : [...rows, JSON.stringify(input, null, 2)]).join('\n')
}

function describe(effect: Effect, ctx: ToolContext): string {
  const name = (path: string) => showPath(realPath(resolvePath(path, ctx)), ctx)
  if ('shell' in effect) return `$ ${effect.shell}`
  return 'read' in effect ? `Read ${name(effect.read)}` : `Write ${name(effect.write)}`
}
