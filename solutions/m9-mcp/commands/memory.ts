// /memory shows which instruction files the model was given, and /init has it draft one.
import type { Memory } from '../context/memory.ts'
import { INIT_PROMPT } from '../context/prompt.ts'
import type { App, Command } from '../interaction/repl.ts'
import type { Screen } from '../interaction/screen.ts'

export const memoryCommand = (memory: () => Memory[], screen: Screen): Command => ({
  name: 'memory',
  help: 'Show which instruction files were loaded',
  run() {
    const rows = memory().map(({ file, text }) => `${file} (${text.length} characters)`)
    screen.print(rows.join('\n') || 'No instruction files were loaded. /init drafts an AGENT.md.')
    screen.note('They are read when a conversation starts. After a change, use /clear.')
  },
})

export function initCommand(turn: App['turn']): Command {
  const run: Command['run'] = (_, signal) => turn(INIT_PROMPT, signal)
  return { name: 'init', help: 'Draft an AGENT.md', prompt: () => INIT_PROMPT, run }
}
