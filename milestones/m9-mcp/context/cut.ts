// Where to cut the history, and what the history is afterwards.
import type { History, Message } from '../core/conversation.ts'
import { agentNote, isPrompt, textOf, userSays, withoutThinking } from '../core/conversation.ts'
import { clip } from '../lib/text.ts'
import { estimate } from './size.ts'

/**
 * The index of the first message to keep word for word. The kept messages fit in `keepTokens`,
 * except that the last round is kept even if it is too large.
 */
export function chooseCut(messages: History, keepTokens: number): number {
  // #region m6.3 cut
  let cut = messages.length
  let tokens = 0
  for (let at = messages.length - 1; at >= 0; at--) {
    tokens += estimate(messages[at])
    if (tokens > keepTokens && cut < messages.length) break
    // A cut just before results would part them from their calls, and the API would refuse them.
    if (!messages[at].content.some(({ type }) => type === 'tool_result')) cut = at
  }
  return cut
  // #endregion
}

/** A summary of a summary drifts, so the first prompt and the latest are never left to one. */
function goalsBefore(messages: History, cut: number): Message[] {
  const goals = [messages.find(isPrompt), messages.findLast(isPrompt)]
  return messages.slice(0, cut).filter((message) => goals.includes(message))
}

/** A prompt with a whole log pasted into it would fill the window again. */
function shortened(goal: Message, maxTokens: number): Message {
  const text = textOf(goal)
  return userSays(clip(text, Math.floor((text.length * maxTokens) / estimate(text))))
}

/** The new history: the goals, the summary, then the kept rounds. */
export function compacted(messages: History, cut: number, summary: string, maxGoalTokens: number) {
  return [
    ...goalsBefore(messages, cut).map((goal) => shortened(goal, maxGoalTokens)),
    agentNote(`To save room, older messages were replaced by this summary.\n\n${summary}`),
    ...withoutThinking(messages.slice(cut)),
  ]
}
