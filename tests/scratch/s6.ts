// s6: measuring the context, a summary, and a cut that keeps the history valid.

import {
  type ApiRequest,
  type Checks,
  httpError,
  type Reply,
  type Run,
  read,
  resultsOf,
  secret,
  type Trial,
  together,
  transcriptOf,
  want,
} from './support/index.ts'

const WINDOW = 20_000
const SMALL_WINDOW = { args: ['--context-window', `${WINDOW}`] }

const asksForSummary = (request: ApiRequest): boolean =>
  !request.tools?.length || request.tool_choice?.type === 'none'

/** Files named 0.txt, 1.txt and so on. Returns the word at the top of each. */
function writeFiles(trial: Trial, count: number, tokens: number): string[] {
  return Array.from({ length: count }, (_, at) => {
    const word = secret(`file${at}`)
    trial.write(`${at}.txt`, `${word}\n${`${'filler '.repeat(14)}.\n`.repeat(tokens / 25)}`)
    return word
  })
}

/** The model reads `count` files and stops. With its last call it reports that `tokens` are in use. */
function reading(count: number, summary: Reply | string, tokens?: number) {
  let next = 0
  return (request: ApiRequest): Reply | string => {
    if (asksForSummary(request)) return summary
    if (next === count) return 'Done.'
    const reply = read(`${next++}.txt`)
    if (next < count || tokens === undefined) return reply
    const [cache_creation_input_tokens, cache_read_input_tokens] = [tokens / 2, tokens / 2]
    return {
      ...reply,
      usage: { input_tokens: 5, cache_creation_input_tokens, cache_read_input_tokens },
    }
  }
}

function summaryRequestOf(run: Run, state: string): ApiRequest {
  const request = run.requests.find(asksForSummary)
  want(
    request,
    `${state}, and the program did not compact. Its next request should ask for a summary, and offer no tools.`,
  )
  return request
}

const FULL = `The last reply's usage added up to 90% of --context-window ${WINDOW}`

export const checks: Checks = {
  's6.1': {
    async 'the size comes from usage, with the cached tokens counted'(trial) {
      writeFiles(trial, 4, 500)
      const run = await trial.ask(
        'Read them.',
        reading(4, 'A summary.', WINDOW * 0.9),
        SMALL_WINDOW,
      )
      summaryRequestOf(run, `${FULL}, nearly all of it in the two cache counts`)
      want(
        !run.requests.slice(0, 4).some(asksForSummary),
        'The program asked for a summary while less than half of the window was in use. It should wait.',
      )
    },
    async 'what has come since the last reply counts too'(trial) {
      writeFiles(trial, 4, 500)
      trial.write('3.txt', `${'filler '.repeat(14)}.\n`.repeat(80))
      const run = await trial.ask(
        'Read them.',
        reading(4, 'A summary.', WINDOW * 0.78),
        SMALL_WINDOW,
      )
      summaryRequestOf(
        run,
        "The last reply's usage was 78% of the window, and a tool result of 8,000 characters came after it",
      )
    },
  },

  's6.2': {
    async 'the model summarises the old history, and its summary takes the place of it'(trial) {
      const [oldest] = writeFiles(trial, 5, 500)
      const summary = secret('summary')
      const run = await trial.ask('Read them.', reading(5, summary, WINDOW * 0.9), SMALL_WINDOW)
      want(
        transcriptOf(summaryRequestOf(run, FULL)).includes(oldest),
        'The request for a summary lacks the first tool result. It should show the model all that is about to be dropped.',
      )
      const last = transcriptOf(run.requests[run.requests.length - 1])
      want(
        last.includes(summary),
        'The request after the summary does not hold that summary. It should be in the messages.',
      )
      want(
        !last.includes(oldest),
        'The request after the summary still holds the first tool result. The summary should have replaced it.',
      )
      want(
        !run.stdout.includes(summary),
        'The summary is on stdout, where it would pass for an answer. It should not be printed there.',
      )
    },
    'a summary that fails loses nothing': (trial) =>
      wantNothingLost(trial, httpError(400), 'got a 400'),
    'an empty summary loses nothing': (trial) =>
      wantNothingLost(trial, together(), 'got a reply with no text'),
  },

  's6.3': {
    async 'the current prompt and the latest round are kept word for word'(trial) {
      const words = writeFiles(trial, 5, 500)
      const goal = secret('goal')
      const model = reading(5, 'A summary.', WINDOW * 0.9)
      const run = await trial.chat(
        ['Hello.', goal],
        (request, at) => (at === 0 ? 'Hello.' : model(request)),
        SMALL_WINDOW,
      )
      summaryRequestOf(run, FULL)
      const last = run.requests[run.requests.length - 1]
      want(
        transcriptOf(last).includes(goal),
        'After compaction, the history lacks the prompt that the model is working on, which was the second of two. It should be kept word for word.',
      )
      want(
        resultsOf(last).at(-1)?.text.includes(words[4]),
        'After compaction, the history does not end with the latest tool call and its result. They should be kept as they are.',
      )
    },
    async 'a job that is twice as long as the window gets done'(trial) {
      const words = writeFiles(trial, 24, 1750)
      const goal = secret('goal')
      const run = await trial.ask(goal, reading(24, 'A summary.'), {
        ...SMALL_WINDOW,
        window: WINDOW,
      })
      const last = transcriptOf(run.requests[run.requests.length - 1])
      want(
        last.includes(words[23]),
        'The program stopped before the model had read its 24 files. It should compact as often as it needs to.',
      )
      want(
        last.includes(goal),
        'After several compactions, the history lacks the prompt. It should be kept word for word each time.',
      )
    },
  },
}

async function wantNothingLost(trial: Trial, summary: Reply, what: string): Promise<void> {
  const words = writeFiles(trial, 4, 500)
  const run = await trial.ask('Read them.', reading(4, summary, WINDOW * 0.9), {
    ...SMALL_WINDOW,
    mayFail: true,
  })
  summaryRequestOf(run, FULL)
  const last = run.requests[run.requests.length - 1]
  want(
    !asksForSummary(last) && words.every((word) => transcriptOf(last).includes(word)),
    `The request for a summary ${what}. The program should then go on, with the history as it was.`,
  )
}
