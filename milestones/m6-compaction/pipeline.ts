// What a tool call and a request pass through, in the order in which they do.
import type { Compactor } from './context/compaction.ts'
import type { Meter } from './context/cost.ts'
import { chain, type Middleware } from './core/chain.ts'
import type { Ask } from './core/model.ts'
import type { Tool } from './core/tool.ts'
import { askPerson } from './interaction/approval.ts'
import { showProgress } from './interaction/progress.ts'
import type { Terminal } from './interaction/terminal.ts'
import { gate } from './permissions/gate.ts'
import type { Policy } from './permissions/policy.ts'

type ToolLayers = { policy: Policy; terminal: Terminal }

export function toolPipeline({ policy, terminal }: ToolLayers): Middleware<Tool> {
  const checkPermission = (tool: Tool) => gate(tool, policy, askPerson(terminal))
  return chain<Tool>([
    checkPermission, // The input is valid by now, and nothing has happened yet.
    showProgress(terminal),
  ])
}

type AskLayers = { meter: Meter; compactor: Compactor }

export function askPipeline({ meter, compactor }: AskLayers): Middleware<Ask> {
  return chain<Ask>([
    compactor.wrap,
    meter.wrap, // Last, so that it counts every request.
  ])
}
