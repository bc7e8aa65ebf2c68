// A test's stand-in for the model: replies in order, or a function of each request.
import { resultsOf, type ToolResult, textOf } from '../../workbook/fake/read.ts'
import { say } from '../../workbook/fake/replies.ts'
import type { ApiRequest, Reply } from '../../workbook/fake/types.ts'
import { verdict } from './guard.ts'

type Answer = Reply | string
/** `index` counts the requests that the script has been asked to answer, from 0. */
type Answerer = (request: ApiRequest, index: number) => Answer | Promise<Answer>

export type Step = Answer | Answerer
export type Script = Step[] | Answerer

const optionalSteps = new WeakSet<Answerer>()

/** Marks a step that the agent need not ask for, nor for any step after it. */
export function optional(step: Step): Answerer {
  const marked: Answerer = (request, index) =>
    typeof step === 'function' ? step(request, index) : step
  optionalSteps.add(marked)
  return marked
}

/** Says so if the agent stopped before the script's end. A function must be played at least once. */
export function unplayed(script: Script, asked: number): string | undefined {
  const steps = Array.isArray(script) ? script : [script]
  const first = steps.findIndex((step) => typeof step === 'function' && optionalSteps.has(step))
  const needed = first < 0 ? steps.length : first
  if (asked >= needed) return undefined
  const did = asked === 0 ? 'never asked the model' : `asked the model only ${times(asked)}`
  const atLeast = first >= 0 || !Array.isArray(script) ? 'at least ' : ''
  return `The agent ${did}, but should have asked ${atLeast}${times(needed)}.`
}

export async function play(script: Script, request: ApiRequest, index: number): Promise<Reply> {
  const step = Array.isArray(script) ? script[index] : script
  if (step === undefined) {
    throw verdict(
      `The agent asked the model ${times(index + 1)}, but should have asked ${times(script.length)}.`,
    )
  }
  const answer = typeof step === 'function' ? await step(request, index) : step
  return typeof answer === 'string' ? say(answer) : answer
}

function times(count: number): string {
  return ['not at all', 'once', 'twice'][count] ?? `${count} times`
}

export function lastResult(request: ApiRequest): ToolResult {
  const result = resultsOf(request).at(-1)
  if (!result) throw new Error('Wanted a tool_result in this request, but it has none.')
  return result
}

/** Each message as `role: text`, so that a whole history can be compared at a glance. */
export function dialogueOf(request: ApiRequest): string[] {
  return request.messages.map((message) => `${message.role}: ${textOf(message)}`)
}
