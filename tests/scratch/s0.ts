// s0: a request, streaming, a conversation, and errors.

import {
  type Checks,
  hang,
  httpError,
  occurrences,
  promptOf,
  quoted,
  secret,
  streamError,
  type Trial,
  textOf,
  together,
  want,
} from './support/index.ts'

const MIN_WAIT_MS = 150
const MIN_GROWTH_MS = 100

/** With no retry-after header, so that the waits are the program's own. */
const overloaded = httpError(529, undefined, {})

async function waitsBetweenRetries(trial: Trial): Promise<number[]> {
  const answer = secret('answer')
  // An SDK may be slow to raise its first error, which would stretch the first wait.
  const script = [httpError(400), overloaded, overloaded, answer]
  const run = await trial.chat(['One.', 'Two.'], script, { mayFail: true })
  run.request(2, 'the second line, although the first got an error')
  run.request(4, 'the request again after each 529, at least twice')
  want(run.stdout.includes(answer), 'The third attempt succeeded, but its text is not on stdout.')
  const [, first, second, third] = run.exchanges.map(({ time }) => time)
  return [second - first, third - second]
}

export const checks: Checks = {
  's0.1': {
    async 'the prompt goes to the model, and all of its text is printed'(trial) {
      const [prompt, first, second] = ['prompt', 'first', 'second'].map((label) => secret(label))
      const run = await trial.ask(`${prompt} é😀`, [together(`${first} é😀`, second)])
      const [request] = run.requests
      want(
        promptOf(request).includes(`${prompt} é😀`),
        `The last user message is ${quoted(promptOf(request))}. It should hold the text that came after -p.`,
      )
      want(
        request.model === trial.model,
        `The request names the model ${request.model}. It should name the one in ANTHROPIC_MODEL, ${trial.model}.`,
      )
      want(
        request.max_tokens >= 1024,
        `max_tokens is ${request.max_tokens}. It should be at least 1024.`,
      )
      want(
        run.requests.length === 1,
        `The program sent ${run.requests.length} requests for one prompt. It should send one.`,
      )
      for (const text of [`${first} é😀`, second]) {
        const times = occurrences(run.stdout, text)
        want(
          times === 1,
          `The reply had a thinking block and two text blocks. ${quoted(text)} is on stdout ${times} times, and should be there once.`,
        )
      }
    },
  },

  's0.2': {
    async 'text is printed before the reply has ended'(trial) {
      const text = secret('early')
      const run = await trial.ask('Hello.', [(request) => (request.stream ? hang(text) : text)], {
        killWhen: ({ stdout }) => stdout.includes(text),
        whenIdle: `The model sent ${quoted(text)} and then paused, and that text never reached stdout. Print each piece as it arrives, and flush it.`,
      })
      want(
        run.requests[0].stream,
        'The request does not set "stream": true, so the reply came all at once. It should be streamed.',
      )
      want(
        run.stdout.includes(text),
        'The program exited in the middle of a reply. It should print the text so far, and wait for the rest.',
      )
    },
  },

  's0.3': {
    async 'each line is a prompt, and each request carries the whole history'(trial) {
      const said = ['one', 'reply', 'two', 'reply', 'three', 'reply'].map((label) => secret(label))
      const run = await trial.chat(
        [said[0], '', said[2], '  ', said[4]],
        [said[1], said[3], said[5]],
      )
      const { messages } = run.request(
        3,
        'one request for each of the three lines that are not blank',
      )
      want(
        run.requests.length === 3,
        `The program sent ${run.requests.length} requests. It should send three, and skip the blank lines.`,
      )
      for (const [at, text] of said.slice(0, -1).entries()) {
        const role = at % 2 === 0 ? 'user' : 'assistant'
        want(
          messages[at]?.role === role && textOf(messages[at]).includes(text),
          `Message ${at} of the third request should be the ${role}'s ${quoted(text)}, and it is not. The API remembers nothing, so each request needs every earlier prompt and reply.`,
        )
      }
      for (const reply of [said[1], said[3], said[5]]) {
        want(
          run.stdout.includes(reply),
          `The reply ${quoted(reply)} is not on stdout. Each reply should be printed.`,
        )
      }
    },
  },

  's0.4': {
    async 'a transient error is retried, with backoff'(trial) {
      const isBackoff = ([first, second]: number[]): boolean =>
        first >= MIN_WAIT_MS && second >= first + MIN_GROWTH_MS
      let waits = await waitsBetweenRetries(trial)
      // A busy machine can stretch the first wait.
      for (let again = 0; again < 2 && !isBackoff(waits); again++)
        waits = await waitsBetweenRetries(trial)
      want(
        isBackoff(waits),
        `The program waited ${waits[0]} ms before its first retry, and ${waits[1]} ms before its second. It should wait at least 200 ms, and then twice as long.`,
      )
    },
    async 'it gives up on a server that stays overloaded'(trial) {
      const run = await trial.ask('Hello.', () => httpError(529), {
        mayFail: true,
        maxRequests: 20,
      })
      want(
        run.ending.exit !== 0,
        'Every attempt failed, and the program exited with 0. It should exit with another code.',
      )
    },
    async 'a rate limit and a broken stream are retried too'(trial) {
      const answer = secret('answer')
      const script = [httpError(429), streamError('Half a'), answer]
      const run = await trial.ask('Hello.', script, { mayFail: true })
      run.request(2, 'the request again after a 429')
      run.request(3, 'the request again after its stream broke with an error event')
      want(
        run.stdout.includes(answer),
        'The third attempt succeeded, but its text is not on stdout.',
      )
    },
    async 'any other error is reported, and not retried'(trial) {
      const cause = secret('cause')
      const run = await trial.ask('Hello.', () => httpError(401, cause), { mayFail: true })
      want(
        run.requests.length === 1,
        `The program sent the request ${run.requests.length} times after a 401. Waiting cannot fix a wrong key, so it should send it once.`,
      )
      want(
        run.ending.stderr.includes(cause),
        `The API's error message, ${quoted(cause)}, is not on stderr. It should be.`,
      )
      want(
        run.ending.exit !== 0,
        'The request failed, and the program exited with 0. It should exit with another code.',
      )
    },
    async 'a conversation outlives an error'(trial) {
      const answer = secret('answer')
      const run = await trial.chat(['One.', 'Two.'], [httpError(400), answer], { mayFail: true })
      const request = run.request(2, 'the second line, although the first got an error')
      want(
        promptOf(request).includes('Two.') && run.stdout.includes(answer),
        'The first line got a 400. The program should then send the second line, and print its reply.',
      )
    },
  },
}
