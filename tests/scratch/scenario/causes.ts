// Finds the cause of failures that show only later: an answer that went astray, or a lost message.

import { ALWAYS } from '../cases/always.ts'
import { finder, nameOf } from '../rules/history.ts'
import { ASKS_ONCE, INTERRUPTED } from '../rules/turn.ts'
import type { Failure } from '../support/failure.ts'
import { type ApiRequest, quoted, resultsOf } from '../support/index.ts'
import { asksAboutCommands } from './calls.ts'
import type { Conversation } from './conversation.ts'
import { answerTo, type World } from './plan.ts'
import type { Call } from './types.ts'

const named = ({ name, input }: Call): string => `${name} ${quoted(input)}`

function lead(failure: Failure, cause: string, rule?: string): void {
  failure.message = `${cause}\n${failure.message}`
  failure.rule = rule ?? failure.rule
}

/** Answers come from one queue, so a question too many or too few gives a call another's answer. */
export function explainAnswers(
  failure: Failure,
  { settings }: World,
  { last, steps }: Conversation,
  request: ApiRequest,
): void {
  if (!last || !asksAboutCommands(settings)) return
  const results = resultsOf(request)
  const calls = [last.step, ...steps].flatMap((step) => step.calls)
  for (const [at, { call, id }] of last.made.entries()) {
    const result = results.find((each) => each.id === id)
    if (!result) return
    const answer = answerTo(call, settings)
    const [reason] = (result.isError && result.text.match(/reason_[0-9a-f]{10}/)) || []
    if (reason && !answer?.includes(reason)) {
      const took = `${named(call)} was refused with ${reason}`
      const isOfLater = calls.slice(at + 1).some((each) => each.answer?.includes(reason))
      const cause = !isOfLater
        ? `${took}, from the answer for an earlier call. The program asked once too seldom, or kept that answer.`
        : answer === undefined
          ? `The program asked once too often: about ${named(call)}, which needed no question. It took the line that was meant for a later call.`
          : `${took}, from the answer for a later call. The program read one line too many, for this call or one before it.`
      const rule = isOfLater && call.answer === null ? call.rule : ASKS_ONCE
      lead(failure, cause, rule)
      return
    }
    if (call.rule === ALWAYS && answer?.startsWith('n') && !result.isError) {
      const cause = `The program asked once too seldom: ${named(call)} ran, and its answer was a no. Was an earlier y or a taken to cover this call, or the approved call before it? See which questions it printed.`
      lead(failure, cause, ALWAYS)
      return
    }
  }
}

/** After --continue, names the first thing that an earlier run sent and this one has lost. */
export function explainLoss(
  failure: Failure,
  { trial: { runs } }: World,
  { entries, foreign, summary }: Conversation,
  request: ApiRequest,
): void {
  if (summary) return
  const stray = foreign.find((entry) => finder(request)(entry).length > 0)
  if (stray) {
    const cause = `After --continue, the history holds ${nameOf(stray)}, which was a subagent's. Did the subagent write its messages, or its compaction, to its parent's log?`
    lead(failure, cause)
    return
  }
  const kept = entries.filter(({ isOptional }) => !isOptional)
  const isBack = kept.map((entry) => finder(request)(entry).length > 0)
  const at = isBack.indexOf(false)
  if (at === -1) return
  const entry = kept[at]
  const first = runs
    .slice(0, -1)
    .findIndex(({ requests }) => requests.some((each) => finder(each)(entry).length > 0))
  const isChanged = entry.id && resultsOf(request).some(({ id }) => id === entry.id)
  if (first === -1 || isChanged) return
  const lost = `Run ${first + 1} sent ${nameOf(entry)}, and run ${runs.length} has lost it after --continue`
  const isRepair = resultsOf(runs[first].requests[0]).some(({ id }) => id === entry.id)
  if (first > 0 && entry.kind === 'result' && isRepair && isBack.includes(true, at)) {
    const cause = `${lost}, although later messages came back. Run ${first + 1} made that result for a call that a kill had left open. Was it written to the log, as well as added to the history?`
    lead(failure, cause, INTERRUPTED)
  } else if (!isBack.includes(true)) {
    lead(failure, `${lost}, with all the rest. Was the right log found, and read?`)
  } else if (isBack.includes(true, at)) {
    lead(failure, `${lost}, although later messages came back.`)
  } else {
    const cause = `${lost}, with all that followed. Does the reading of the log stop early, as at a line that it cannot parse? Or did that run write to another file?`
    lead(failure, cause)
  }
}
