// e3: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e3',
  title: 'Parallel tool calls',
  file: 'features/parallel.ts',
  blanks: {
    feature: {
      brief:
        "Neighbouring calls of one reply whose risk is `read` run at once, subagents included. Any other call runs alone, after those before it and before those after it. Results, the terminal and stream-json look as if the calls had run in turn. The user gets one question at a time, and Ctrl-C stops everything. Leave core/agent.ts as it is: a Feature's `agent`, `tool`, `emit` and `approve` are enough.",
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function parallel(host: Host): Feature {\n  return todo<Feature>('e3', {})\n}",
    },
  },
  hints: [
    'The loop awaits `run` for one call at a time, but nothing says that the work must begin when `run` is called. Wrap `ask` to see the whole reply, start the reads early, and let `run` hand over a promise that is already under way. A call that starts early must keep quiet until the loop reaches it.',
    "In `tool`, note the names whose risk is `read`. In `agent`, wrap `ask` to keep the reply's calls, and wrap `run`: start this call and the reads that follow it, up to the first that is not one, keep each promise in a Map by id, and return this call's. Start each inside `AsyncLocalStorage.run`, with an object that says whether the loop has reached it yet. In `emit`, hold an event until then. In `approve`, wait until then, or until `ctx.signal` fires.",
  ],
}
