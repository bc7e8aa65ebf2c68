// /undo: rolls back the last turn's file edits, and tells the model.
import { agentNote, type Conversation } from '../core/conversation.ts'
import type { Stop } from '../core/reply.ts'
import type { Command } from '../interaction/repl.ts'
import type { Terminal } from '../interaction/terminal.ts'
import { showPath } from '../lib/paths.ts'
import type { Undo } from '../sessions/undo.ts'

type Chat = { undo: Undo; conversation: Conversation }

export const undoCommand = (chat: () => Chat, cwd: string, terminal: Terminal): Command => ({
  name: 'undo',
  help: "Take back the last turn's file edits (not what its commands did)",
  async run(_, signal): Promise<Stop> {
    const { screen } = terminal
    const foreseen = [...chat().undo.foresee()]
    const named = (wanted: string) =>
      foreseen.flatMap(([file, outcome]) => (outcome === wanted ? showPath(file, { cwd }) : []))
    const [left, restored] = [named('left').join(', '), named('restored').join(', ')]
    // Half of a change may not even build. A script's next line is no answer, so it is not asked.
    if (left && restored && terminal.isInteractive) {
      screen.note(`This would take back ${restored}.`, 'reset')
      screen.note(`It would skip what has changed since: ${left}.`, 'reset')
      screen.note('Undo only that part? [y]es or [n]o', 'yellow')
      if (!/^y(es)?$/i.test((await terminal.answer(signal))?.trim() ?? '')) {
        screen.print('Nothing was undone.')
        return 'done'
      }
    }
    screen.print(rollBack(chat(), cwd))
    return 'done'
  },
})

function rollBack({ undo, conversation }: Chat, cwd: string): string {
  const rows = [...undo.run()].map(([file, outcome]) => {
    const name = showPath(file, { cwd })
    if (outcome === 'restored') return `Took back the changes to ${name}.`
    return `Left ${name}: it has changed since.`
  })
  if (rows.length === 0) return 'There is nothing to undo.'
  // Unless it is told, the model will build on edits that are gone.
  conversation.append(agentNote(`The user ran /undo.\n${rows.join('\n')}`))
  return rows.join('\n')
}
