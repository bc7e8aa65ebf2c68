// s1: a tool definition, the loop, and calls that go wrong.

import { randomInt } from 'node:crypto'
import {
  blocksOf,
  type Checks,
  call,
  quoted,
  read,
  secret,
  together,
  toolNames,
  transcriptOf,
  want,
  wantError,
  wantOk,
  wantTool,
} from './support/index.ts'

export const checks: Checks = {
  's1.1': {
    async 'the request offers read_file'(trial) {
      const run = await trial.ask('Hello.', ['Hello.'])
      const { input_schema } = wantTool(run.requests[0], 'read_file', ['path'])
      const { type } = (input_schema.properties as { path: { type?: string } }).path
      want(
        type === 'string',
        `In read_file's input_schema, the type of path is ${quoted(type)}. It should be "string".`,
      )
      want(
        input_schema.required?.includes('path'),
        'The input_schema of read_file does not list path under "required". It should.',
      )
    },
  },

  's1.2': {
    async 'the loop runs until the model stops calling tools'(trial) {
      const [a, b, c, remark, answer] = ['a', 'b', 'c', 'remark', 'answer'].map((label) =>
        secret(label),
      )
      trial.write('a.txt', `${a}\n`)
      trial.write('src/b.txt', `one\n${b} é😀\n`)
      trial.write('c.txt', c)
      const script = [
        together(remark, read('a.txt')),
        read('src/b.txt'),
        read(trial.path('c.txt')),
        answer,
      ]
      const run = await trial.ask('Read my files.', script)
      for (const [at, result] of run.results.entries()) wantOk(result, [a, `${b} é😀`, c][at])
      const last = run.request(4, 'a request after each of the three tool calls')
      for (const text of ['Read my files.', remark, a]) {
        want(
          transcriptOf(last).includes(text),
          `The last request has lost ${quoted(text)}. It should hold the prompt, each whole reply and each result.`,
        )
      }
      want(
        toolNames(last).includes('read_file'),
        'The last request does not offer read_file. Every request should carry the tools.',
      )
      want(run.stdout.includes(answer), "The model's final answer is not on stdout. It should be.")
      want(
        run.requests.length === 4,
        'The program sent another request after a reply with no tool call. It should stop there.',
      )
    },
  },

  's1.3': {
    async 'every call of a reply is answered, in one message'(trial) {
      const words = ['a', 'b', 'c'].map((label) => secret(label))
      for (const [at, word] of words.entries()) trial.write(`${at}.txt`, word)
      const run = await trial.ask('Read them.', [
        together(read('0.txt'), 'And:', read('1.txt'), read('2.txt')),
      ])
      for (const [at, result] of run.results.entries()) wantOk(result, words[at])
      const holders = run.requests[1].messages.filter((message) =>
        blocksOf(message).some(({ type }) => type === 'tool_result'),
      )
      want(
        holders.length === 1,
        `The three results came in ${holders.length} messages. They should all be in one user message.`,
      )
    },
  },

  's1.4': {
    async 'a call that goes wrong gets an error result, and the loop goes on'(trial) {
      const word = secret()
      trial.write('a.txt', word)
      const calls = [
        read('missing.txt'),
        call('fly', { path: 'a.txt' }),
        call('read_file', {}),
        read('a.txt'),
      ]
      const [missing, unknown, invalid, good] = (await trial.ask('Try.', [together(...calls)]))
        .results
      wantError(missing, 'there is no such file')
      wantError(unknown, 'there is no such tool')
      wantError(invalid, 'its input has no path')
      wantOk(good, word)
    },
  },

  's1.5': {
    async '--max-turns stops a model that never does'(trial) {
      const limit = randomInt(2, 6)
      trial.write('a.txt', 'Again.')
      const run = await trial.ask('Go.', () => read('a.txt'), {
        args: ['--max-turns', `${limit}`],
        mayFail: true,
      })
      want(
        run.requests.length === limit,
        `With --max-turns ${limit}, the program sent ${run.requests.length} requests. It should send exactly ${limit}.`,
      )
      want(
        run.ending.exit !== 0,
        'The program stopped at the limit, and exited with 0. The work is unfinished, so it should exit with another code.',
      )
    },
    async 'the next prompt has a valid history, and a fresh count'(trial) {
      trial.write('a.txt', 'Again.')
      const run = await trial.chat(['Go.', 'Go on.'], () => read('a.txt'), {
        args: ['--max-turns', '2'],
        mayFail: true,
      })
      want(
        run.requests.length === 4,
        `With --max-turns 2 and two prompts, the program sent ${run.requests.length} requests. It should send two for each.`,
      )
    },
  },
}
