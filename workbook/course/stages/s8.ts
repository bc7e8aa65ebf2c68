// s8: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's8',
  name: 's8-sessions',
  title: 'Sessions',
  summary: 'Log each message as it happens, and continue after an exit or a kill.',
  tasks: [
    {
      id: 's8.1',
      title: 'The log',
      brief: 'Append each message to a JSONL file under ~/.agent/sessions.',
      hints: [
        'If the history changes in only one or two places, the log is one or two lines.',
        'Choose a file at the start, in a folder named after the working folder. Wherever you add a message to the main history, append one line of JSON, unbuffered. Subagents log nothing.',
      ],
      code: ['LogRecord', 'folderId', 'sessions', 'log', 'append'],
    },
    {
      id: 's8.2',
      title: '--continue',
      brief: "With --continue, go on with this folder's latest session.",
      hints: [
        'To load a log, replay each change that it records. Does yours record compaction?',
        'Log a record for a replaced history too. Find the newest file of this folder, and play its records in order. Remove the thinking blocks, as the system prompt may have changed. Make sure that the next --continue finds all of it.',
      ],
      code: ['replace', 'latestHistory', 'agent'],
    },
    {
      id: 's8.3',
      title: 'After a kill',
      brief: 'Continue a session that was killed in a tool call, or in the middle of a line.',
      hints: [
        'A kill can leave two kinds of damage: a call with no result, and half a line. Whatever you write next must not be joined to that half.',
        'Skip a last line that is not whole. If the last message has calls, add an error result for each, and log those too. Start on a new line, or in a new file that opens with the repaired history.',
      ],
      code: ['latestHistory', 'replace'],
    },
  ],
}
