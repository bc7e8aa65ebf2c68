// The given code round e8: the provider's settings, and where its key may go.
import { expect, test } from 'vitest'
import { secret } from '../../../../tests/support/index.ts'
import { solution } from '../solution.ts'

const OPENAI = ['--provider', 'openai']

test("the provider's key reaches no command, and an unused provider's key is the project's own", async () => {
  const key = secret()
  const printed = async (args) =>
    (
      await solution('electives').use(
        'bash',
        { command: 'echo "[$OPENAI_API_KEY]"' },
        { args, env: { OPENAI_API_KEY: key } },
      )
    ).text

  expect(await printed(OPENAI)).toContain('[]')
  expect(await printed([])).toContain(`[${key}]`)
})

test.each([
  [{ OPENAI_API_KEY: '“sk-one”' }, /OPENAI_API_KEY holds a character/],
  [{ OPENAI_BASE_URL: 'localhost:8080' }, /OPENAI_BASE_URL is not a web address/],
  [{ OPENAI_MODEL: ' ', ANTHROPIC_MODEL: 'claude-opus-5' }, /needs a model/],
])('a bad setting is named before anything is sent: %j', async (env, wanted) => {
  const run = await solution('electives').ask('hi', [], { args: OPENAI, env })

  expect(run.stderr).toMatch(wanted)
  expect(run.exitCode).toBe(1)
})
