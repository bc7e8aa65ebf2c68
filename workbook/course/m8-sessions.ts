// m8: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm8',
  folder: 'm8-sessions',
  title: 'A tool to live in',
  summary:
    'Conversations survive a crash, edits can be undone, prompts become commands, and programs get JSON.',
  ideas: ['sessions/session.ts'],
  changes: [
    'app.ts',
    'chat.ts',
    'core/calls.ts',
    'core/events.ts',
    'core/tool.ts',
    'interaction/keyboard.ts',
    'interaction/options.ts',
    'interaction/repl.ts',
    'interaction/screen.ts',
    'interaction/terminal.ts',
    'main.ts',
    'pipeline.ts',
    'tools/task.ts',
  ],
  tasks: [
    {
      id: 'm8.1',
      title: 'Write the log',
      file: 'sessions/log.ts',
      blanks: {
        log: {
          brief:
            'Add the record to the file as one line of JSON. Make any missing folders. Only the user may read the folder or the file.',
          code: "todo<undefined>('m8.1', undefined)",
        },
      },
      hints: [
        'The last agent to write here may have been killed halfway through a line.',
        'Make the folder with mode 0o700. Append with mode 0o600. If the file `endsMidLine`, start with a line break.',
      ],
    },
    {
      id: 'm8.2',
      title: 'Load and mend',
      file: 'sessions/load.ts',
      blanks: {
        replay: {
          brief:
            'Pass each line that is not blank to `parseRecord`, and do what its record says. Report a damaged line to `skip`, and go on.',
          code: "return todo<Message[]>('m8.2')",
        },
        mend: {
          brief:
            'Give each call that has no result an error result, in the message right after it. Drop any result whose call was lost.',
          code: "return todo<Message[]>('m8.2')",
        },
      },
      hints: [
        'A log can stop anywhere, and any one line can be lost. Which of those histories would the API refuse?',
        'For `replay`, push or start the list again. For `mend`, take the results out of every message, and after each message with calls put one result for each: the real one if the next message had it.',
      ],
    },
    {
      id: 'm8.3',
      title: 'Undo',
      file: 'sessions/undo.ts',
      blanks: {
        undo: {
          brief:
            'Put each file back as it was before, removing those that were new. Leave any that someone has changed since.',
          code: "return todo<Outcome>('m8.3')",
        },
      },
      hints: [
        'One turn can write the same file twice, and a person can write it in between or afterwards.',
        'Go through the changes backwards. Compare `bytesOf` the file with `after`. If they differ, leave that file for good; otherwise write `before` or remove it.',
      ],
    },
    {
      id: 'm8.4',
      title: 'Custom commands',
      file: 'interaction/custom-commands.ts',
      blanks: {
        'fill-in': {
          brief:
            'Put `args` in place of every $ARGUMENTS. If there is none, add them after a blank line.',
          code: "return todo<string>('m8.4')",
        },
        template: {
          brief:
            'A header between two --- lines at the top is not part of the prompt. The help is its `description:`, or else the first line of the prompt.',
          code: "return todo<Omit<CustomCommand, 'name'>>('m8.4')",
        },
      },
      hints: [
        'What the user types must arrive exactly as typed, dollar signs and all.',
        'Give `replaceAll` a function. For the header, use one regular expression that is anchored at the start of the text, and slice off what it matched.',
      ],
    },
    {
      id: 'm8.5',
      title: 'Output for programs',
      file: 'interaction/headless.ts',
      blanks: {
        line: {
          brief:
            'A reply is {type: "assistant", message, parent_tool_use_id}. A result is the same with type "user", in a user message of its own.',
          code: "return todo<object | undefined>('m8.5')",
        },
        verdict: {
          brief:
            'Return `subtype` and `is_error`, with `result` for a success and `errors` for a failure. The lesson lists the subtypes.',
          code: "return todo<object>('m8.5')",
        },
      },
      hints: [
        'A script sees none of the screen. It must be able to tell every way of failing from success.',
        'Switch on the event type. For the verdict, deal with a thrown error first (`OverBudget` has its own subtype), then `done`, then the other stops with `WHY_IT_STOPPED`.',
      ],
    },
  ],
}
