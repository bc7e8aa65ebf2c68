// s4: a system prompt, AGENT.md and prompt caching.

import type Anthropic from '@anthropic-ai/sdk'
import { type Checks, type Run, read, secret, systemOf, want } from './support/index.ts'

/** Longer than the shortest prefix that the API will cache. */
const LONG_INSTRUCTIONS = 'Keep every function short, and name it for what it does.\n'.repeat(100)

const sizeOf = ({
  input_tokens,
  cache_creation_input_tokens,
  cache_read_input_tokens,
}: Anthropic.Usage): number =>
  input_tokens + (cache_creation_input_tokens ?? 0) + (cache_read_input_tokens ?? 0)

const usagesOf = (run: Run): Anthropic.Usage[] =>
  run.exchanges.flatMap(({ reply }) => reply?.usage ?? [])

/** Today, here and in UTC. */
const today = (): string[] => [
  new Date().toLocaleDateString('sv'),
  new Date().toISOString().slice(0, 10),
]

export const checks: Checks = {
  's4.1': {
    async 'the system prompt says where and when, and never changes'(trial) {
      const folder = secret('app')
      trial.write(`${folder}/a.txt`, 'x\n')
      const dates = today()
      const run = await trial.chat(['One.', 'Two.'], [read('a.txt'), 'Read.', 'Done.'], {
        args: ['--cwd', folder],
      })
      const system = systemOf(run.requests[0])
      want(system, 'The request has no system prompt. It should have one, in "system".')
      want(
        system.includes(trial.path(folder)),
        `The system prompt does not hold ${trial.path(folder)}. It should give the absolute path of the working folder.`,
      )
      want(
        [...dates, ...today()].some((date) => system.includes(date)),
        `The system prompt does not hold ${dates[0]}. It should give today's date in that form.`,
      )
      run.request(3, 'a request for the second prompt')
      want(
        run.requests.every((request) => systemOf(request) === system),
        'The system prompt changed between two requests. It should stay the same for a whole conversation.',
      )
    },
  },

  's4.2': {
    async 'AGENT.md files are loaded from the most general to the most specific'(trial) {
      const paths = ['~/.agent/AGENT.md', 'AGENT.md', 'a/AGENT.md', 'a/b/c/AGENT.md']
      const words = paths.map(() => secret('rule'))
      const [above, beside] = [secret('above'), secret('beside')]
      trial.home.write('.agent/AGENT.md', words[0])
      for (const at of [1, 2, 3]) trial.write(paths[at], words[at])
      trial.write('../AGENT.md', above)
      trial.write('other/AGENT.md', beside)
      const system = systemOf((await trial.ask('Hello.', [], { cwd: 'a/b/c' })).requests[0])
      for (const [at, word] of words.entries()) {
        want(
          system.includes(word),
          `Started in a/b/c, the program left ${paths[at]} out of the system prompt. It should be there.`,
        )
        want(
          at === 0 || system.indexOf(word) > system.indexOf(words[at - 1]),
          `${paths[at]} comes before ${paths[at - 1]} in the system prompt. The more specific file should come later.`,
        )
      }
      want(
        !system.includes(above),
        "The system prompt holds an AGENT.md from above the repository's root. It should stop at the folder that holds .git.",
      )
      want(
        !system.includes(beside),
        'The system prompt holds other/AGENT.md. That folder is not on the way from the root to the working folder.',
      )
    },
    async 'they are read once for a conversation'(trial) {
      const [before, after] = [secret('before'), secret('after')]
      trial.write('AGENT.md', before)
      const change = (): string => {
        trial.write('AGENT.md', after)
        return 'Done.'
      }
      const run = await trial.chat(['One.', 'Two.'], [change])
      want(
        systemOf(run.request(2, 'the second prompt')).includes(before),
        'The second request lacks the text that AGENT.md held at the start. It should be read once, and kept.',
      )
    },
  },

  's4.3': {
    async 'each request reads the one before from the cache'(trial) {
      trial.write('AGENT.md', LONG_INSTRUCTIONS)
      trial.write('a.txt', `${secret()}\n`)
      const run = await trial.chat(['One.', 'Two.'], (_, at) =>
        at % 4 === 3 ? 'Done.' : read('a.txt'),
      )
      run.request(8, 'four requests for each of the two prompts')
      const usages = usagesOf(run)
      for (const [at, { cache_read_input_tokens }] of usages.entries()) {
        const earlier = at === 0 ? 0 : sizeOf(usages[at - 1])
        want(
          (cache_read_input_tokens ?? 0) >= earlier,
          `Request ${at + 1} read ${cache_read_input_tokens} tokens from the cache. It should read all ${earlier} of the request before, which needs a cache breakpoint at the end of that one.`,
        )
      }
    },
    async 'a new conversation reads the tools and the system prompt from the cache'(trial) {
      trial.write('AGENT.md', LONG_INSTRUCTIONS)
      await trial.ask(secret(), [])
      const [usage] = usagesOf(await trial.ask(secret(), []))
      want(
        (usage.cache_read_input_tokens ?? 0) >= LONG_INSTRUCTIONS.length / 4,
        `A second run, with another prompt, read ${usage.cache_read_input_tokens} tokens from the cache. It should read the whole system prompt, which needs a cache breakpoint there and the same text in both runs.`,
      )
    },
  },
}
