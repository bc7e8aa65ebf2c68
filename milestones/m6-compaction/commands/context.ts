// /context: shows how full the context window is, and with what.
import { COMPACT_AT, type Compactor } from '../context/compaction.ts'
import { estimate } from '../context/size.ts'
import type { Conversation } from '../core/conversation.ts'
import type { Command } from '../interaction/repl.ts'

const BAR_WIDTH = 40

export const contextCommand = (compactor: Compactor, current: () => Conversation): Command => ({
  name: 'context',
  help: 'Show how full the context window is',
  run: () => draw(current(), compactor.size(current()), compactor.window),
})

function draw({ setup, messages }: Conversation, size: number, window: number): string {
  const blocks = messages.flatMap(({ content }) => content)
  // The API gives only a total, so we share it out by estimate.
  const [system, tools] = [estimate(setup.system), estimate(setup.tools)]
  const history = blocks.length === 0 ? 0 : Math.max(0, size - system - tools)
  const share = estimate(blocks.filter(({ type }) => type === 'tool_result')) / estimate(blocks)
  const results = Math.floor(history * share)
  const parts = { System: system, Tools: tools, Messages: history - results, Results: results }
  const rows = Object.entries(parts).map(([name, tokens]) => {
    const bar = '█'.repeat(Math.ceil(BAR_WIDTH * Math.min(1, tokens / window)))
    return `${name.padEnd(9)} ${bar.padEnd(BAR_WIDTH, '·')} ${tokens}`
  })
  const percent = Math.round((100 * size) / window)
  return `Context: ${size} of ${window} tokens (${percent}%). It compacts at ${COMPACT_AT * 100}%.\n${rows.join('\n')}`
}
