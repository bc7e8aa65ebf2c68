// m0: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm0',
  folder: 'm0-repl',
  title: 'A conversation is a list',
  summary:
    'A REPL that streams each reply and sends the whole history every time, because the API remembers nothing.',
  ideas: ['app.ts', 'interaction/repl.ts', 'providers/anthropic.ts', 'core/retry.ts'],
  changes: [],
  tasks: [
    {
      id: 'm0.1',
      title: 'Stream one reply',
      file: 'core/request.ts',
      blanks: {
        request: {
          brief:
            'Send `params` as a streamed request that `signal` can stop. Call `onText` with each piece of text as it arrives, and return the whole reply.',
          code: "return todo<Anthropic.Message>('m0.1')",
        },
      },
      hints: [
        'You need two things from one request: its text as it arrives, and the finished message. The SDK has a helper on `client.messages` that gives you both.',
        'Start a stream with `client.messages.stream`; the signal goes in its second argument. Listen for its `text` event. Then wait for its final message.',
      ],
    },
    {
      id: 'm0.2',
      title: 'Keep the history',
      file: 'core/turn.ts',
      blanks: {
        history: {
          brief:
            'Add the prompt to `history`, ask with the whole history, then add the reply: all the blocks that `sendable` leaves, if it leaves any. Return the reply.',
          code: "return todo('m0.2', ask([{ role: 'user', content: prompt }], signal))",
        },
      },
      hints: [
        'The model knows only what is in this request. What would it need to see to answer "and why is that?"',
        'Push a user message. Await `ask` with the history. Pass the content of the reply through `sendable`, and push an assistant message unless nothing is left.',
      ],
    },
    {
      id: 'm0.3',
      title: 'Survive a failed turn',
      file: 'core/turn.ts',
      blanks: {
        'failed-turn': {
          brief:
            "Run `exchange` and return `stopOf` its reply. If the user interrupted, keep the prompt and return 'interrupted'. If the model refused, put the history back as it was. If the request failed, do the same and throw the error on.",
          code: "return todo('m0.3', stopOf(await exchange(history, prompt, ask, signal)))",
        },
      },
      hints: [
        'Suppose that the prompt itself made the request fail. What does the next request hold?',
        'Note the length of the history first. Wrap the exchange in try and catch. `signal.aborted` tells an interrupt from a failure. Cut the history back to that length on a refusal and on a failure.',
      ],
    },
  ],
}
