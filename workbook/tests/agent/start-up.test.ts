// What an agent says when it cannot start or cannot get an answer: one line, with the next step.
import { describe, expect, test } from 'vitest'
import { httpError } from '../../../tests/support/index.ts'
import type { Run } from '../../../tests/support/run.ts'
import { listen } from '../../fake/loopback.ts'
import { LAST, solution } from './solution.ts'

/** From m2, an agent may say how it is set up before it fails. */
function expectOneMessage(run: Run, wanted: RegExp): void {
  const lines = run.stderr.trimEnd().split('\n')
  expect(lines.at(-1)).toMatch(wanted)
  expect(lines.length).toBeLessThanOrEqual(2)
  expect(run.stderr).not.toMatch(/\bat .*:\d+:\d+/)
  expect(run.stdout).toBe('')
  expect(run.exitCode).toBe(1)
}

describe.each(['m0-repl', LAST])('%s', (folder) => {
  test.each([
    ['no key', { ANTHROPIC_API_KEY: undefined }, /ANTHROPIC_API_KEY is not set/],
    ['a blank key', { ANTHROPIC_API_KEY: ' ' }, /ANTHROPIC_API_KEY is not set/],
    ['a key that cannot be sent', { ANTHROPIC_API_KEY: '“sk-one”' }, /ANTHROPIC_API_KEY/],
    ['a server with no scheme', { ANTHROPIC_BASE_URL: 'localhost:80' }, /not a web address/],
  ])('names the variable, given %s', async (_, env, wanted) => {
    expectOneMessage(await solution(folder).ask('hi', [], { env }), wanted)
  })

  test.each([
    [['--nonsense'], /--nonsense.*--help/],
    [['hello'], /hello.*--help/],
    [['-p'], /prompt is empty/],
    [['-p', ' '], /prompt is empty/],
    [['--max-tokens', 'lots'], /--max-tokens takes a whole number/],
    [['--max-tokens', '0'], /--max-tokens takes a whole number/],
  ])('refuses the flags %j', async (args, wanted) => {
    expectOneMessage(await solution(folder).run(args), wanted)
  })

  test('shows its help with no key', async () => {
    const run = await solution(folder).run(['--help'], [], { env: { ANTHROPIC_API_KEY: '' } })
    expect(run.stdout).toContain('--max-tokens')
    expect(run.exitCode).toBe(0)
  })

  test('says what to check when the key or the model is wrong', async () => {
    const app = solution(folder)
    const badKey = await app.ask('hi', [], { apiKey: 'another', allowRefusals: ['bad-key'] })
    expectOneMessage(badKey, /401.*Check ANTHROPIC_API_KEY/)
    const args = ['--model', 'nonsense']
    const badModel = await app.ask('hi', [], { args, allowRefusals: ['unknown-model'] })
    expectOneMessage(badModel, /404.*Check --model/)
  })

  test('does not wait an hour to try again, and keeps a long error to one line', async () => {
    const busy = httpError(429, 'Slow\ndown. '.repeat(500), { 'retry-after': '3600' })
    const run = await solution(folder).ask('hi', [busy])
    expectOneMessage(run, /429.{1,450}try again/)
  })

  test('works with a bare compatible server', async () => {
    const options = { bare: true, env: { ANTHROPIC_MODEL: 'local' } }
    const run = await solution(folder).pipe(['one', 'two'], ['1', '2'], options)
    expect(run.lastRequest.model).toBe('local')
    expect(run.stdout).toBe('1\n2\n')
  })
})

test('a real process says in one line that the server is unreachable', async () => {
  const gone = await listen({ handle: async () => new Response() })
  await gone.close()
  const env = { ANTHROPIC_BASE_URL: gone.url }
  const run = await solution('m0-repl').ask('hi', [], { env, spawn: true })
  expectOneMessage(run, /Could not reach the API.*ANTHROPIC_BASE_URL/)
})

test('--cwd must be a folder', async () => {
  const run = await solution('m1-loop', { 'a.txt': '' }).run(['--cwd', 'a.txt'])
  expectOneMessage(run, /no folder at .*a\.txt/)
})
