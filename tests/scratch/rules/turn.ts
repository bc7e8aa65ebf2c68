// What is new in a request: the results of the last reply's calls, and perhaps the next prompt.

import { isDeepStrictEqual } from 'node:util'
import { asksAboutCommands, reply } from '../scenario/calls.ts'
import { type Conversation, type Made, wordsIn } from '../scenario/conversation.ts'

import {
  blocksOf,
  promptOf,
  quoted,
  resultsOf,
  type ToolResult,
  textOf,
  transcriptOf,
  under,
  want,
  wantNoText,
} from '../support/index.ts'
import type { Seen } from './index.ts'

export const ANSWERS =
  's1.2: When a reply holds a `tool_use` block, run the tool and send its `tool_result` in a new request.'
const TOGETHER = 's1.3: Answer them all, in order, in one user message.'
export const INTERRUPTED =
  's8.3: If it died while a tool was running, the history holds that call, with an error result.'
export const LATEST =
  's8.2: With `--continue`, start from the history of the latest session in this working folder.'
export const ASKS_ONCE = 's3.2: That line is not a prompt. Ask once for each call.'
export const ONLY_ANSWER = "s5.1: Nothing else of the subagent's history reaches the parent."

/** For a call that came back with another input. `at` is its place in the reply. */
export const adviceOnInput = (at: number): string =>
  at > 0
    ? `That is call ${at + 1} of its reply, and the first came back whole. Each block has its own pieces of partial_json, so start an empty buffer at each content_block_start.`
    : 'In a stream, the input is the partial_json of all its input_json_delta events, joined and then parsed.'

export async function takeResults(seen: Seen): Promise<void> {
  const { world, conversation, request, printed } = seen
  const { made = [], step } = conversation.last ?? {}
  const all = resultsOf(request).filter(({ id }) => made.some((each) => each.id === id))
  // The turn may have been rolled back, or cut by a compaction that s6.3 has yet to put right.
  const mayLack = conversation.entries.at(-1)?.isOptional || conversation.summary
  if (!step || (all.length === 0 && mayLack)) return

  // A subagent that should never have started has none of these results either.
  const stray = made.find(({ call, subagent }) => call.name === 'task' && !subagent)?.call
  want(
    !stray ||
      all.length > 0 ||
      conversation.isResuming ||
      transcriptOf(request).includes(conversation.prompt),
    `${conversation.task ? 'A subagent' : 'The model'} called task ${quoted(stray?.input)}, which should get an error result. The program ran it: the last request is the first of a new subagent.`,
    stray?.rule,
  )

  for (const [at, { call, id, subagent }] of made.entries()) {
    const result = all.find((each) => each.id === id)
    want(
      result || !conversation.isResuming || JSON.stringify(request.messages).includes(id),
      `The model called ${call.name} ${quoted(call.input)}. After --continue, the history lacks that reply itself, and not only its results. Was it written to the log before its calls ran, and kept when the log was read?`,
      step.killWhen ? INTERRUPTED : LATEST,
    )
    want(
      result,
      `The model called ${call.name} ${quoted(call.input)}. ${conversation.isResuming ? 'The first request after --continue has that reply, but' : 'The next request'} holds ${all.length} of that reply's ${made.length} results, and not this one.`,
      conversation.isResuming ? (step.killWhen ? INTERRUPTED : LATEST) : ANSWERS,
    )
    want(
      isDeepStrictEqual(result.input, call.input),
      `The model called ${call.name} with ${quoted(call.input)}, and the call came back with ${quoted(result.input)}. ${adviceOnInput(at)}`,
      's1.2: The history keeps each reply whole, with its text as well as its calls.',
    )
    want(
      all[at] === result,
      `The result of call ${at + 1} of ${made.length}, ${call.name}, came in place ${all.indexOf(result) + 1}.`,
      TOGETHER,
    )
    conversation.entries.push({ kind: 'result', id, text: result.text, isError: result.isError })
    if (step.isAtLimit) continue
    if (subagent) await under(ONLY_ANSWER, () => judgeSubagent(seen, made[at], result))
    await under(call.rule, () => call.check(result, request))
    if (conversation.task) continue
    for (const text of call.shows ?? []) printed.shown.push([call.rule, text])
    const next = call.next?.(result)
    if (next)
      conversation.steps.unshift({
        ...reply(next),
        scene: step.scene,
        case: step.case,
        place: step.place,
      })
  }
  const holders = request.messages.filter((message) =>
    blocksOf(message).some((block) => all.some(({ id }) => id === Object(block).tool_use_id)),
  )
  want(
    holders.length <= 1 || conversation.isResuming || world.task < 's1.3',
    `The results came in ${holders.length} messages.`,
    TOGETHER,
  )
}

function judgeSubagent(
  { request, conversation }: Seen,
  { call, subagent }: Made,
  result: ToolResult,
): void {
  const { steps, entries, last } = subagent as Conversation
  conversation.foreign.push(...entries.filter(({ kind }) => kind === 'text' || kind === 'call'))
  // However the subagent ended, what it read stays with it.
  for (const { text } of entries.filter(({ kind }) => kind === 'result'))
    for (const word of wordsIn(text)) wantNoText(result, word, "from a subagent's tool result")
  if (call.mayStop) return
  want(
    steps.length === 0,
    `The call task ${quoted(call.input)} came back with ${quoted(result.text)} ${last ? 'before the subagent had finished' : 'and no subagent had sent a request'}.`,
    's5.1: It runs the agent loop again, on a history that holds only `prompt`.',
  )
  const history = transcriptOf(request)
  for (const { kind, text } of entries) {
    if (kind === 'prompt' || last?.step.texts?.includes(text)) continue
    want(
      kind !== 'text' || !history.includes(text),
      `The parent's history holds ${quoted(text)}, which the subagent said before its last reply. The task's result is the text of that last reply alone.`,
    )
    for (const word of wordsIn(text)) wantNoText(result, word, "from the subagent's own history")
  }
}

export function takePrompt({ world, conversation, request }: Seen): void {
  const { steps, last, task } = conversation
  const said = request.messages.filter(({ role }) => role === 'user').map(textOf)
  const isSaid = (prompt?: string) => !!prompt && said.some((text) => text.includes(prompt))
  if (steps[0]?.isOptional && isSaid(steps[1].prompt)) steps.shift()
  const prompt = steps[0]?.prompt
  if (steps.length > 0 && prompt === undefined) {
    const early = steps.find((step) => step.prompt !== conversation.prompt && isSaid(step.prompt))
    if (early)
      conversation.leftEarly ??= `The program went on to the prompt ${quoted(early.prompt)} while the turn before it was unfinished, after ${conversation.replies} replies.`
    return
  }

  if (prompt !== undefined && isSaid(prompt)) {
    conversation.prompt = prompt
    conversation.replies = 0
    conversation.entries.push({ kind: 'prompt', text: prompt })
    const extra = task && wordsIn(transcriptOf(request)).find((word) => !prompt.includes(word))
    want(
      !extra,
      `The subagent's first request holds ${quoted(extra)}, which is not in its prompt.`,
      's5.1: It runs the agent loop again, on a history that holds only `prompt`.',
    )
    return
  }
  const sent = promptOf(request)
  const next = prompt === undefined ? 'exited' : `sent the prompt ${quoted(prompt)}`
  const instead = `It should have ${next}, and it sent a request whose last prompt is ${quoted(sent)}.`
  const isRepeat = sent === (last && promptOf(last.request))
  want(
    !task,
    `The subagent's history should start with the prompt of its task call, and it has ${quoted(sent)}.`,
    's5.1: It runs the agent loop again, on a history that holds only `prompt`.',
  )
  want(
    !(last?.step.error && isRepeat),
    `The program got a ${last?.step.error}. ${instead}`,
    's0.4: Do not retry any other error, such as a 400 or a 401.',
  )
  want(
    !(last?.step.isAtLimit && isRepeat),
    `The prompt had had ${conversation.replies} replies, with --max-turns ${world.settings.maxTurns}. ${instead}`,
    's1.5: With `--max-turns N`, send at most N requests for one prompt, not counting retries.',
  )
  want(!isRepeat, `The turn was over. ${instead}`, 's1.2: Go on until a reply holds no tool call.')
  want(
    !world.settings.print,
    `The program had -p, and the line "y" on its stdin. ${instead}`,
    's0.1: With `-p PROMPT`, send that prompt as a user message, print the reply, and exit.',
  )
  want(
    !asksAboutCommands(world.settings),
    `${instead} It asked about a call that needed no question, or did not ask about one that did.`,
    ASKS_ONCE,
  )
  want(false, instead, 's0.3: Without `-p`, each line of stdin is a prompt. Answer them in order')
}
