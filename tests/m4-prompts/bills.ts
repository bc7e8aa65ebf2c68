// What each request of a run paid for, and what it read from the cache.
import { expect } from '../support/index.ts'
import type { Run } from '../support/run.ts'

/** For each request: the tokens that it held, and how many of them came from the cache. */
export function bills(run: Run) {
  return run.exchanges.flatMap(({ reply }) => {
    if (!reply) return []
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = reply.usage
    const cached = cache_read_input_tokens ?? 0
    return { cached, sent: input_tokens + (cache_creation_input_tokens ?? 0) + cached }
  })
}

export function expectEachToReadTheLast(run: Run, advice: string): void {
  const all = bills(run)
  expect(
    all.slice(1).map(({ cached }) => cached),
    `each request should read the whole of the one before from the cache: ${advice}`,
  ).toEqual(all.slice(0, -1).map(({ sent }) => sent))
}
