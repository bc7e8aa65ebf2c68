// The wiring of all that lasts for one conversation. /clear builds it again.
import { loadMemory } from './context/memory.ts'
import { subagentPrompt, surroundings, systemPrompt } from './context/prompt.ts'
import { type Run, runCall } from './core/calls.ts'
import { chain } from './core/chain.ts'
import type { Ask } from './core/model.ts'
import { describeTool, type Tool } from './core/tool.ts'
import { type Host, hooksFor, reportUnmatched } from './extensions.ts'
import { type Feature, partsOf } from './features/feature.ts'
import { hookedTurn } from './hooks/around-turn.ts'
import type { Hook } from './hooks/config.ts'
import type { App } from './interaction/repl.ts'
import { projectDataDir } from './lib/folders.ts'
import { ReadFileState } from './lib/read-file-state.ts'
import type { Policy } from './permissions/policy.ts'
import { toolPipeline } from './pipeline.ts'
import type { Session } from './sessions/session.ts'
import { Undo } from './sessions/undo.ts'
import { BUILT_IN_TOOLS } from './tools/built-in.ts'
import { savedOutputSection } from './tools/saved-output.ts'
import { taskTool } from './tools/task.ts'
import { Plan, todoWriteTool } from './tools/todo-write.ts'

/** What a conversation takes from the process. */
export interface Services extends Host {
  cwd: string
  model: string
  maxTurns: number
  ask: Ask
  policy: Policy
  hooks: Hook[]
  mcp: { tools: Tool[] }
  features: Feature[]
}

export function startChat(services: Services, session: Session) {
  const { cwd, maxTurns, ask, emit, env, terminal, policy, folders, settings, mcp } = services
  const { features } = services
  const { canRead } = policy
  policy.forget()
  const readFileState = new ReadFileState()
  readFileState.isResumed = session.history.length > 0
  const outputDir = projectDataDir('output', folders)
  const memory = loadMemory(folders, settings.trusted, canRead, emit)
  const base = systemPrompt(surroundings(cwd), memory) + savedOutputSection(outputDir)
  const system = [base, ...partsOf(features, 'system')].join('\n\n')
  const plan = new Plan()
  const undo = new Undo()
  const hooks = hooksFor(session, services)

  const withMiddleware = toolPipeline({ policy, terminal, undo, emit, hooks, folders, features })
  const task = taskTool({ system: subagentPrompt(cwd, memory), tools: () => shared, ask, emit })
  const shared: Tool[] = [...BUILT_IN_TOOLS, task, ...mcp.tools].map(withMiddleware)
  shared.push(...partsOf(features, 'tools').flat().map(withMiddleware))
  // A subagent would write its own plan over ours.
  const own = [todoWriteTool(plan), ...partsOf(features, 'mainTools').flat()]
  const tools = [...shared, ...own.map(withMiddleware)]
  reportUnmatched(tools, services)
  const setup = { system, tools: tools.map(describeTool) }
  const conversation = session.open(setup, services.model)
  conversation.pinned = () =>
    plan.pinned() + features.map((each) => each.pinned?.(conversation.messages) ?? '').join('')

  const turn: App['turn'] = (prompt, interrupt) => {
    undo.startTurn()
    const signal = hooks.startTurn(interrupt)
    const deprecated = { seen: readFileState, kept: outputDir }
    const ctx = { ...folders, signal, env, readFileState, outputDir, canRead, ...deprecated }
    const run: Run = (call) => runCall(call, tools, ctx)
    const agent = { conversation, ask, run, emit, signal, maxTurns }
    return hookedTurn(prompt, chain(partsOf(features, 'agent'))(agent), hooks)
  }
  return { turn, memory, conversation, plan, session, undo, tools }
}
