// /undo: rolls back the last turn's file edits, and tells the model.
import { agentNote, type Conversation } from '../core/conversation.ts'
import type { Command } from '../interaction/repl.ts'
import { showPath } from '../lib/paths.ts'
import type { Undo } from '../sessions/undo.ts'

type Chat = { undo: Undo; conversation: Conversation }

export const undoCommand = (chat: () => Chat, cwd: string): Command => ({
  name: 'undo',
  help: "Take back the last turn's file edits (not what its commands did)",
  run() {
    const rows = [...chat().undo.run()].map(([file, outcome]) => {
      const name = showPath(file, { cwd })
      if (outcome === 'restored') return `Took back the changes to ${name}.`
      return `Left ${name}: it has changed since.`
    })
    if (rows.length === 0) return 'There is nothing to undo.'
    // Unless it is told, the model will build on edits that are gone.
    chat().conversation.append(agentNote(`The user ran /undo.\n${rows.join('\n')}`))
    return rows.join('\n')
  },
})
