// The given code of m0: retries, the screen and the keyboard.
import { expect, test } from 'vitest'
import { httpError, promptOf } from '../../../tests/support/index.ts'
import { LAST, solution } from './solution.ts'

test('a server that always fails is given up on', async () => {
  const run = await solution(LAST).ask('Hello', () => httpError(502), { maxRequests: 10 })

  expect(run.requests, 'wanted one request and three retries').toHaveLength(4)
  expect(run.stderr, 'the failure should be shown').toContain('502')
  expect(run.exitCode).toBe(1)
})

test('control sequences in a reply never reach the terminal', async () => {
  const run = await solution(LAST).ask('Hello', ['a\x1b[2Jb\x1b]0;title\x07c\rd\x9b1m'])

  expect(run.stdout, 'text should be printed through onText').toMatch(/^a\P{Cc}+d\P{Cc}+\n$/u)
})

test('Backspace removes a whole character', async () => {
  const run = await solution(LAST).open(['Got it.'])

  await run.send('山川🙂\x7f\x7f')

  expect(promptOf(run.lastRequest), 'two presses should remove two characters').toBe('山')
})

test('a spare Ctrl-C warns before it quits', async () => {
  const run = await solution(LAST).open(['Still here.'])

  run.interrupt()
  await run.prompt()

  expect(await run.send('Hello?'), 'one Ctrl-C should not quit').toContain('Still here.')
})
