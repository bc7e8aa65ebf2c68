// e5: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e5',
  title: 'Background commands',
  file: 'features/background.ts',
  blanks: {
    feature: {
      brief:
        '`bash_start({ command, name })` starts a command and returns at once, behind the same rules and hooks as bash. `bash_output({ name, wait_ms?, until? })` shows its new output, in bounded memory, and whether it still runs. `bash_stop({ name })` kills it and all that it started. The model is told once when a command ends. Ctrl-C kills what that turn started, and nothing outlives /clear or the agent.',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function background(host: Host): Feature {\n  return todo<Feature>('e5', {})\n}",
    },
  },
  hints: [
    "It is m2's bash, split in three: the spawn, the output and the kill each get a tool, and a Map by name joins them. What is new is that the process outlives the call, so something else must own it. Ask who reads its pipes between calls, who tells the model that it has ended, and who kills it.",
    "Make a class for one command. Spawn it detached, keep the tail of its unread output, and after `exited`, `killGroup` and `drained`, record how it ended. Kill it when `ctx.signal` fires. Give `bash_start` the risk `execute` and a `shell` effect, and the other two the risk `read` and no effects, all as `mainTools`. In `agent`, append an `agentNote` for each ending that is not yet reported: once at the turn's start, and before each request that follows tool results. Stop everything in `clear` and `close`.",
  ],
}
