// /clear: starts a new conversation.
import type { Command } from '../interaction/repl.ts'
import type { Screen } from '../interaction/screen.ts'

export function clearCommand(startAgain: () => void, screen: Screen): Command {
  return {
    name: 'clear',
    help: 'Start a new conversation',
    run() {
      startAgain()
      screen.print('Started a new conversation.')
    },
  }
}
