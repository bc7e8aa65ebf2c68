// m5's given code: a subagent is under its parent's rules, and keeps its reads to itself.
import { expect, test } from 'vitest'
import { delegate, reportIn } from '../../../tests/m5-subagents/delegate.ts'
import { call, lastResult, secret } from '../../../tests/support/index.ts'
import { solution } from './solution.ts'

const M5 = 'm5-subagents'
const read = (path: string) => call('read_file', { path })

test('the deny rule task turns subagents off', async () => {
  const settings = { permissions: { deny: ['task'] } }
  const app = solution(M5, { '.agent/settings.json': settings })

  const run = await app.ask('Find the port.', [delegate(), 'I will look myself.'])

  expect(reportIn(run).isError, 'the call should be denied').toBe(true)
})

test("a subagent's read does not let the parent write over a person's change", async () => {
  const app = solution(M5, { 'a.txt': 'old' })

  await app.ask('Update a.txt.', [
    read('a.txt'),
    () => {
      app.write('a.txt', 'changed by hand')
      return delegate()
    },
    read('a.txt'),
    'I read it.',
    call('write_file', { path: 'a.txt', content: 'new' }),
    'Done.',
  ])

  expect(app.read('a.txt'), 'the parent has not seen this change').toBe('changed by hand')
})

test("a subagent's search leaves out the files that a rule denies", async () => {
  const [open, hidden] = [secret('open'), secret('hidden')]
  const app = solution(M5, {
    'src/a.txt': `port ${open}`,
    'notes/b.txt': `port ${hidden}`,
    '.agent/settings.json': { permissions: { deny: ['read(notes/**)'] } },
  })

  const search = call('grep_search', { pattern: 'port' })
  const run = await app.ask('Find the port.', [delegate(), search, 'In src.', 'Done.'])

  const { text } = lastResult(run.requests[2])
  expect(text, 'the search should find the allowed file').toContain(open)
  expect(text, 'and not the denied one').not.toContain(hidden)
})
