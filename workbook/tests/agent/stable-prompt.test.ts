// The given code of m4 keeps the start of each request the same for a whole conversation.

import { expect, test } from 'vitest'
import { bills, expectEachToReadTheLast } from '../../../tests/m4-prompts/bills.ts'
import { call, secret, systemOf } from '../../../tests/support/index.ts'
import { LAST, solution } from './solution.ts'

const look = call('read_file', { path: 'notes.txt' })
const files = { 'notes.txt': 'A line of notes.\n'.repeat(20) }

test('a change to AGENT.md waits for /clear, so the thinking stays valid', async () => {
  const [before, after] = [secret('before'), secret('after')]
  const app = solution(LAST, { 'AGENT.md': before })
  const editThenAnswer = () => {
    app.write('AGENT.md', after)
    return '1'
  }

  const run = await app.pipe(['one', 'two', '/clear', 'three'], [editThenAnswer, '2', '3'])

  const [, second, third] = run.requests.map(systemOf)
  expect(second, 'the prompt is fixed for a conversation').toContain(before)
  expect(third, 'a new conversation reads the file again').toContain(after)
})

test('a change of mode leaves the cache and the thinking whole', async () => {
  const script = [look, 'Read.', look, 'Read again.']

  const run = await solution(LAST, files).pipe(['one', '/mode yolo', 'two'], script, {
    mode: 'default',
  })

  expectEachToReadTheLast(run, 'nothing that is sent may depend on the mode')
  expect(run.lastRequest.messages[1].content[0]).toMatchObject({ type: 'thinking' })
})

test('/cost shows what the cache saved', async () => {
  const run = await solution(LAST).pipe(['one', 'two', '/cost'], ['1', '2'])

  const [{ sent }] = bills(run)
  expect(run.stdout, 'the first request was read back once').toMatch(
    new RegExp(`Cache read: +${sent} `),
  )
})
