// /plan: shows the checklist that the model keeps with todo_write.
import type { Command } from '../interaction/repl.ts'
import type { Plan } from '../tools/todo-write.ts'

export function planCommand(plan: () => Plan): Command {
  return { name: 'plan', help: "Show the model's checklist", run: () => plan().toString() }
}
