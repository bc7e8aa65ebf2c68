// Given code of m0 that a drill breaks. A drill is graded by a test in its milestone's suite.
import { expect, given, project, promptOf, task } from '../support/index.ts'

task('m0.1', () => {
  given('a pasted block is one message', async () => {
    const run = await project().open(() => 'Got it.')

    run.type('\x1b[200~one\rtwo\x1b[201~')
    await run.close()

    expect(run.requests.map(promptOf), 'only Enter should send a paste').toEqual(['one\ntwo'])
  })

  given('a prompt that starts with a path is not a command', async () => {
    const run = await project().pipe(['/srv/app.log is empty', '/nonsense'], ['So it is.'])

    expect(run.requests.map(promptOf), 'only the first line is a prompt').toEqual([
      '/srv/app.log is empty',
    ])
    expect(run.stderr, 'an unknown command should point to /help').toMatch(/nonsense.*\/help/)
  })
})
