// The harness of the graded tests: what fails a test although all its assertions hold.

import { expect, test } from 'vitest'
import { optional, unplayed } from '../../tests/support/script.ts'
import { call } from '../fake/replies.ts'
import { solution } from './agent/solution.ts'

test.each([
  [['a', 'b'], 2, undefined],
  [[], 0, undefined],
  [['a', 'b'], 1, 'The agent asked the model only once, but should have asked twice.'],
  [['a', optional('b'), 'c'], 1, undefined],
  [
    ['a', optional('b')],
    0,
    'The agent never asked the model, but should have asked at least once.',
  ],
  [() => 'a', 0, 'The agent never asked the model, but should have asked at least once.'],
  [optional(() => 'a'), 0, undefined],
])('a script is played to its end, or to its first optional step (%#)', (script, asked, said) => {
  expect(unplayed(script, asked)).toBe(said)
})

test.fails('a reply that no run asked for fails the test', async () => {
  await solution('m0-repl').ask('Hi', ['Hello.', 'Never asked for.'])
})

test('an optional one does not', async () => {
  const run = await solution('m0-repl').ask('Hi', [optional('Hello.'), 'Never asked for.'])
  expect(run.stdout).toBe('Hello.\n')
})

test("the event loop turns between requests, so the grader's watchdog hears a long run", async () => {
  let turns = 0
  const turnsAtRequest = []
  const script = () => {
    turnsAtRequest.push(turns)
    setImmediate(() => turns++)
    return turnsAtRequest.length < 5 ? call('no_such_tool', { turns }) : 'Done.'
  }

  await solution('m1-loop').ask('Go', script)

  expect(turnsAtRequest).toEqual([0, 1, 2, 3, 4])
})
