// What a tool call and a request pass through, in the order in which they do.
import type { Compactor } from './context/compaction.ts'
import type { Meter } from './context/cost.ts'
import { chain, type Middleware } from './core/chain.ts'
import type { Emit } from './core/events.ts'
import type { Ask } from './core/model.ts'
import type { Tool } from './core/tool.ts'
import { askPerson } from './interaction/approval.ts'
import { showProgress } from './interaction/progress.ts'
import { reportDenials, reportReplies } from './interaction/reporting.ts'
import type { Screen } from './interaction/screen.ts'
import type { Terminal } from './interaction/terminal.ts'
import { gate } from './permissions/gate.ts'
import type { Policy } from './permissions/policy.ts'
import type { Undo } from './sessions/undo.ts'
import { checkSyntax } from './tools/check.ts'
import { recoverPath } from './tools/recover.ts'

type ToolLayers = { policy: Policy; terminal: Terminal; emit: Emit; undo: Undo }

export function toolPipeline({ policy, terminal, undo, emit }: ToolLayers): Middleware<Tool> {
  const checkPermission = (tool: Tool) => gate(tool, policy, askPerson(terminal))
  return chain<Tool>([
    recoverPath, // First, so that the gate judges the real path.
    reportDenials([checkPermission], emit),
    undo.record, // Only what was allowed.
    showProgress(terminal),
    checkSyntax,
  ])
}

type AskLayers = { meter: Meter; compactor: Compactor; screen: Screen }

export function askPipeline({ meter, compactor, screen }: AskLayers): Middleware<Ask> {
  return chain<Ask>([
    reportReplies(screen), // Outside compaction, so that a summary is not taken for a reply.
    compactor.wrap,
    meter.wrap, // Last, so that it counts every request.
  ])
}
