// The practice model: no language model, but a list of rules that make real tool calls.

import { say } from '../fake/replies.ts'
import type { ApiRequest, Reply } from '../fake/types.ts'
import { styled } from './instructions.ts'
import { summarising } from './rules/compacting.ts'
import { RULES } from './rules/index.ts'
import { MATCHED_CHARS, quote, Replying, type Rule, Turn } from './turn.ts'

const COURTESY =
  /^(?:(?:please|now|ok(?:ay)?|hi|hello|hey|(?:can|could|would|will) you|i want you to|i'd like you to)\b[\s,!]+)+(?=\S)/i
const THEN = /(?:,| and|\.|;) then /i

export function practiceModel(request: ApiRequest, _signal?: AbortSignal, rules = RULES): Reply {
  const turn = new Turn(request)
  const { prompt } = turn
  const isWhole = prompt.includes('\n') || find(rules, prompt, turn)?.rule === summarising
  const parts = isWhole ? [] : prompt.split(THEN)
  const steps =
    parts.length > 1 && parts.every((part) => find(rules, part, turn)) ? parts : [prompt]
  const answers: string[] = []
  try {
    for (const step of steps) {
      turn.prompt = step
      const found = find(rules, step, turn)
      answers.push(found ? found.rule.answer(turn, found.groups) : lost(rules, turn))
    }
    return say(styled(answers.join('\n\n'), turn))
  } catch (error) {
    if (!(error instanceof Replying)) throw error
    const calls = error.reply.content.some(({ type }) => type === 'tool_use')
    const earlier = calls ? [] : answers.flatMap((answer) => say(`${answer}\n\n`).content)
    return { content: [...earlier, ...error.reply.content] }
  }
}

function find(
  rules: Rule[],
  prompt: string,
  turn: Turn,
): { rule: Rule; groups: string[] } | undefined {
  const words = prompt.slice(0, MATCHED_CHARS).replaceAll('’', "'").replace(COURTESY, '')
  for (const rule of rules) {
    const { when } = rule
    const match = when instanceof RegExp ? when.exec(words) : when(words, turn) && []
    if (match) return { rule, groups: match.slice(1) }
  }
}

function lost(rules: Rule[], turn: Turn): string {
  const usable = rules.filter(({ needs }) => !needs || turn.has(needs))
  const examples = usable.flatMap(({ example }) => example ?? []).reverse()
  return `I am the practice model: a short list of rules, and no language model. I understand requests like these:
${quote(examples, examples.length)}
For anything else, run the agent with --live.`
}
