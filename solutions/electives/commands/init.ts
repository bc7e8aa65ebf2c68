// /init: has the model draft an AGENT.md.
import { INIT_PROMPT } from '../context/prompt.ts'
import type { App, Command } from '../interaction/repl.ts'

export function initCommand(turn: App['turn']): Command {
  const run: Command['run'] = (_, signal) => turn(INIT_PROMPT, signal)
  return { name: 'init', help: 'Draft an AGENT.md', prompt: () => INIT_PROMPT, run }
}
