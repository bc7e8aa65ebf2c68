// m6: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm6',
  folder: 'm6-compaction',
  title: 'Context is scarce',
  summary:
    'Near the end of the window, the model summarises older history. The goal and the latest rounds stay word for word.',
  ideas: [],
  changes: ['app.ts', 'chat.ts', 'core/conversation.ts', 'interaction/options.ts', 'pipeline.ts'],
  tasks: [
    {
      id: 'm6.1',
      title: 'Measure the context',
      file: 'context/size.ts',
      blanks: {
        size: {
          brief:
            'Add up all that the report counted, in and out, cached or not. Add an `estimate` of the messages that it does not cover. With no report, or no input counted, estimate the setup and every message.',
          code: "return todo<number>('m6.1')",
        },
      },
      hints: [
        'Run /cost after two prompts. Which of its figures together make up one request?',
        'Sum the three input fields, each of which may be missing. If that is 0, estimate everything. Otherwise add the output tokens and an estimate of the messages from `counted` on.',
      ],
    },
    {
      id: 'm6.2',
      title: 'Write the summary',
      file: 'context/summary.ts',
      blanks: {
        transcript: {
          brief:
            'Write out every text, call and result, in order, and say which each is. Leave out thinking.',
          code: "return todo<string>('m6.2')",
        },
        summarise: {
          brief:
            "In a conversation of its own, with SUMMARY_PROMPT and no tools, ask for a summary of `text`, passing on `focus`. Keep the reply's text off the screen.",
          code: "return todo<string>('m6.2')",
        },
      },
      hints: [
        'The summariser knows only what you show it, and whatever it returns replaces the history for good.',
        'Map each block to a labelled line. Then make a `Conversation`, append one user message, and `ask` with an emit that drops text. Check `stopOf` and `textOf` before you return.',
      ],
    },
    {
      id: 'm6.3',
      title: 'Choose the cut',
      file: 'context/cut.ts',
      blanks: {
        cut: {
          brief:
            'Keep as many of the latest messages as fit, and never part a call from its result.',
          code: "return todo<number>('m6.3', messages.length)",
        },
      },
      hints: [
        'Picture the kept messages with nothing before them. Which kind of message makes no sense as the first?',
        'Walk back from the end, adding up estimates. Note each message without tool results as the best cut so far. Stop once you are over the budget and have a cut.',
      ],
    },
    {
      id: 'm6.4',
      title: 'Compact in time',
      file: 'context/compaction.ts',
      blanks: {
        trigger: {
          brief:
            'At COMPACT_AT of the window, `compact` before you `send`; if that fails, say so and send anyway. If the API says that the request `isTooLong`, compact and send once more.',
          code: "todo<undefined>('m6.4', undefined)\nreturn send()",
        },
      },
      hints: [
        'The size is partly a guess, so you need two defences: one before the request and one after it.',
        'Compare `this.size` with the threshold, and catch a failed `compact` unless the signal fired. Then `await send()` in a try. In the catch, send again only if it was too long and `compact` returned true.',
      ],
    },
  ],
}
