// s6: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's6',
  name: 's6-compaction',
  title: 'Compaction',
  summary: 'Measure the context, and replace old history with a summary before it overflows.',
  tasks: [
    {
      id: 's6.1',
      title: 'Measuring',
      brief: 'Ask for a summary once 80% of --context-window is in use.',
      hints: [
        'The API counts each request for you, in several fields. You only have to estimate what has come since.',
        'After each reply, set a count to the sum of its four usage figures. Add an estimate for each message that you append. Before each request of the loop, compare the count with the window.',
      ],
      code: ['estimate', 'tokensIn', 'append', 'runAgent'],
    },
    {
      id: 's6.2',
      title: 'The summary',
      brief: 'Have the model summarise the old history, and use that in its place.',
      hints: [
        'Change the history only once you hold a good summary. And the old messages need not be sent as messages: in plain text, there are no signatures or tool calls for the API to reject.',
        'Turn the old messages into one string, with their tool results. Send it with no tools and show nothing. If that throws or comes back empty, leave the history alone. Otherwise replace the old messages.',
      ],
      code: ['compact', 'replace'],
    },
    {
      id: 's6.3',
      title: 'The cut',
      brief: 'Keep the current prompt and the latest round, in a history that is still valid.',
      hints: [
        'Two things can make the new history invalid: a result whose call is gone, and a thinking block whose prefix has changed.',
        'Cut just before an assistant message. The new history is the summary, the current prompt, and all from the cut on, with every thinking block removed. Then reset your count.',
      ],
      code: ['compact', 'replace', 'withoutThinking'],
    },
  ],
}
