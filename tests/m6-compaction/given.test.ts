// Given code of m6 that a drill breaks. A drill is graded by a test in its milestone's suite.
import { call, expect, given, project, task, together } from '../support/index.ts'
import { atSize, filler, model, summaryRequests, WINDOW } from './model.ts'

task('m6.4', () => {
  given('a summary that fails is not asked for again at every request', async () => {
    const list = call('list_directory', { path: '.' })
    const rounds = [1, 2, 3].map((at) => ({ ...list, usage: atSize(17_000 + at * 100).usage }))
    const script = model([filler(3000), atSize(17_000), ...rounds, 'Done.'], () => together())

    const run = await project().pipe(['one', 'two', 'three'], script, WINDOW)

    expect(summaryRequests(run).length, 'the history has hardly grown since the first try').toBe(1)
  })
})
