// e2: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e2',
  title: 'Plan mode',
  file: 'features/plan-mode.ts',
  blanks: {
    feature: {
      brief:
        'While `policy.mode` is "plan", deny every call that could change something, whatever allows it. Tell the model "Plan mode is on" or "Plan mode is off" without changing the system prompt, the tools or earlier messages. Give the main agent exit_plan_mode, which shows a `plan`, and ends plan mode only if the user approves it. The lesson has the whole brief.',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function planMode(host: Host): Feature {\n  return todo<Feature>('e2', {})\n}",
    },
  },
  hints: [
    'There are three separate jobs: enforcing the mode, telling the model about it, and leaving it. The gate can do the first and the last. For the second, the only part of a request that you may change is its end.',
    'Return `implements: \'plan\'`. In `judge`, call `next`. In plan mode, deny unless the tool\'s risk is `read` or the verdict is `readOnly`. For exit_plan_mode return "ask", with `guarded`, a `why` and an "edits" offer, or "deny" outside plan mode. Put the tool in `mainTools`: its `preview` is the plan, and its `execute` sets the mode. In `agent`, find the last note on the mode in the history, and append an `agentNote` if it is out of date. Repeat the mode and the approved plan in `pinned`, and forget the plan in `clear`.',
  ],
}
