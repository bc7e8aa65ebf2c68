// Output for programs, in the shape of Claude Code's. It is one more listener to the same events.
import type Anthropic from '@anthropic-ai/sdk'
import { type Meter, OverBudget } from '../context/cost.ts'
import type { Call } from '../core/calls.ts'
import { textOf } from '../core/conversation.ts'
import { explain } from '../core/errors.ts'
import type { AgentEvent, Emit } from '../core/events.ts'
import type { Stop } from '../core/reply.ts'
import type { Io } from './io.ts'
import { type App, WHY_IT_STOPPED } from './repl.ts'
import type { Screen } from './screen.ts'

export const FORMATS = ['text', 'json', 'stream-json'] as const
export type Format = (typeof FORMATS)[number]

/** What a run says of itself when it begins. */
export type Info = { session_id: string; meter: Meter; init: object }

/** How the turn ended: it stopped, or it threw. */
type Ending = { stop: Stop } | { error: unknown }

/** An event's line of stream-json, if it has one. Inside a subagent, `parent` is the task call's id. */
function lineOf(event: AgentEvent, parent: string | null): object | undefined {
  // #region m8.5 line
  if (event.type === 'reply') {
    return { type: 'assistant', message: event.reply, parent_tool_use_id: parent }
  }
  if (event.type === 'result') {
    const message = { role: 'user', content: [event.result] }
    return { type: 'user', message, parent_tool_use_id: parent }
  }
  return undefined
  // #endregion
}

/** The fields of the result that say how it went. `answer` is the text of the last reply. */
function verdictOf(ending: Ending, answer: string): object {
  // #region m8.5 verdict
  const failure = (subtype: string, why: string) => ({ subtype, is_error: true, errors: [why] })
  if ('error' in ending) {
    const why = explain(ending.error)
    if (ending.error instanceof OverBudget) return failure('error_max_budget_usd', why)
    return failure('error_during_execution', why)
  }
  const { stop } = ending
  if (stop === 'done') return { subtype: 'success', is_error: false, result: answer }
  // A script must not take half an answer for a whole one.
  if (stop === 'max_turns') return failure('error_max_turns', WHY_IT_STOPPED[stop])
  return failure('error_during_execution', WHY_IT_STOPPED[stop])
  // #endregion
}

export class Headless {
  readonly #stdout: Io['stdout']
  readonly #screen: Screen
  readonly #streams: boolean
  readonly #replies: Anthropic.Message[] = []
  readonly #denials: object[] = []
  /** The calls that are under way, by id. */
  readonly #calls = new Map<string, Call>()
  #session = ''

  constructor(format: Format, io: Io, screen: Screen) {
    this.#stdout = io.stdout
    this.#screen = screen
    this.#streams = format === 'stream-json'
  }

  /** Stdout holds JSON and nothing else. Activity still goes to stderr. */
  emit: Emit = (event) => {
    if (event.type !== 'text') this.#screen.show(event)
    this.#record(event, null)
  }

  /** Takes the turn, and prints its result however it ends. */
  async turn(app: App, prompt: string, signal: AbortSignal): Promise<Stop> {
    const { session_id, meter, init } = app.info()
    this.#session = session_id
    const started = Date.now()
    if (this.#streams) this.#print({ type: 'system', subtype: 'init', ...init })
    const ending: Ending = await app.turn(prompt, signal).then(
      (stop) => ({ stop }),
      (error) => ({ error }),
    )
    const last = this.#replies.at(-1)
    this.#print({
      type: 'result',
      ...verdictOf(ending, last ? textOf(last) : ''),
      stop_reason: last?.stop_reason ?? null,
      num_turns: this.#replies.length,
      duration_ms: Date.now() - started,
      total_cost_usd: meter.dollars ?? null,
      usage: meter.usage,
      permission_denials: this.#denials,
    })
    if ('error' in ending) throw ending.error
    return ending.stop
  }

  #record(event: AgentEvent, parent: string | null): void {
    if (event.type === 'subagent') this.#record(event.event, event.toolCallId ?? null)
    if (event.type === 'call') this.#calls.set(event.call.id, event.call)
    if (event.type === 'result') this.#calls.delete(event.result.tool_use_id)
    if (event.type === 'reply' && parent === null) this.#replies.push(event.reply)
    if (event.type === 'denied') {
      const { id, name, input } = this.#calls.get(event.toolCallId) ?? {}
      this.#denials.push({ tool_name: name, tool_use_id: id, tool_input: input })
    }
    const line = this.#streams && lineOf(event, parent)
    if (line) this.#print(line)
  }

  #print(value: object): void {
    const json = JSON.stringify({ ...value, session_id: this.#session })
    // JSON lets these control characters through, and stdout may be a terminal.
    const escaped = json.replace(/[\u007f-\u009f]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`)
    this.#stdout.write(`${escaped}\n`)
  }
}
