// m3: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm3',
  folder: 'm3-permissions',
  title: 'Policy apart from mechanism',
  summary:
    'One gate stands between a valid call and its effect. A policy says allow, ask or deny, and a refusal goes back to the model with its reason.',
  ideas: ['pipeline.ts', 'core/chain.ts', 'permissions/actions.ts', 'permissions/policy.ts'],
  changes: [
    'app.ts',
    'chat.ts',
    'core/tool.ts',
    'interaction/keyboard.ts',
    'interaction/options.ts',
    'interaction/screen.ts',
    'interaction/terminal.ts',
    'package.json',
    'tools/bash.ts',
    'tools/edit-file.ts',
    'tools/find-files.ts',
    'tools/grep-search.ts',
    'tools/list-directory.ts',
    'tools/read-file.ts',
    'tools/search.ts',
    'tools/write-file.ts',
  ],
  tasks: [
    {
      id: 'm3.1',
      title: 'The gate',
      file: 'permissions/gate.ts',
      blanks: {
        gate: {
          brief:
            "Act on `verdict.decision`. For deny, throw and name `verdict.rule`. For ask, await `approve`: a no throws with the user's reason, and an always goes to `policy.remember`. Otherwise return what the tool returns.",
          code: "return todo<string>('m3.1')",
        },
      },
      hints: [
        'You need no new way to talk to the model. What does `runCall` already do with a tool that throws?',
        'Get the refusals out of the way first: a denial, then a question whose answer is no. Remember the verdict if the answer is always. Whatever is left reaches one call of `tool.execute`, on the last line.',
      ],
    },
    {
      id: 'm3.2',
      title: 'The decision',
      file: 'permissions/decide.ts',
      blanks: {
        decide: {
          brief:
            'A denied action is denied in every mode. Yolo allows all else. Short of yolo, a guarded action is always asked about. Reads and allowed actions need no question, nor do writes in accept-edits. Ask about the rest.',
          code: "return todo<Decision>('m3.2', denied ? 'deny' : allowed ? 'allow' : 'ask')",
        },
      },
      hints: [
        'Several facts can hold at once: an action can be both allowed and guarded. So what you are writing is an order. Which fact beats which?',
        'Write a ladder of early returns, the strongest fact first: denied, yolo, guarded, then each reason to allow. What falls off the end is a question.',
      ],
    },
    {
      id: 'm3.3',
      title: 'The allowlist',
      file: 'permissions/allowlist.ts',
      blanks: {
        allowlist: {
          brief:
            'Return a new, empty list. After `add(action)`, `has` is true for any action of the same `kind` and `target`, and for no other.',
          code: "return todo<Allowlist>('m3.3', { add() {}, has: () => false })",
        },
      },
      hints: [
        'Each call makes new Action objects, so comparing the objects finds nothing. What makes two actions the same, and how much did the user really agree to?',
        'Make a Set inside the function, so that /clear gets a fresh one. Key it by one string that holds the kind and the whole target.',
      ],
    },
    {
      id: 'm3.4',
      title: 'Compound commands',
      file: 'permissions/decide.ts',
      blanks: {
        compound: {
          brief:
            'Decide each action with `decideOne`, and return the strictest decision: deny beats ask, and ask beats allow.',
          code: "return todo<Decision>('m3.4', actions.length === 1 ? decideOne(actions[0]) : 'ask')",
        },
      },
      hints: [
        'A line runs whole or not at all. If you stop at the first part that is not allowed, what might you have missed after it?',
        'Decide them all first. Then look for a deny among the decisions, then for an ask.',
      ],
    },
  ],
}
