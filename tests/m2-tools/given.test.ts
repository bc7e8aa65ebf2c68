// Given code of m2 that a drill breaks. A drill is graded by a test in its milestone's suite.
import { appendFileSync } from 'node:fs'
import { call, expect, field, project, task } from '../support/index.ts'

task('m2.1', () => {
  field('a file that changed since it was read is not overwritten', async () => {
    const app = project({ 'a.txt': 'one\n' })
    const write = call('write_file', { path: 'a.txt', content: 'mine\n' })

    const [, refused, reread] = await app.useAll([
      call('read_file', { path: 'a.txt' }),
      () => {
        appendFileSync(app.path('a.txt'), 'typed by hand\n')
        return write
      },
      call('read_file', { path: 'a.txt' }),
      write,
    ])

    expect(refused.isError, 'the first write should be refused').toBe(true)
    expect(reread.text, "the person's line should survive it").toContain('typed by hand')
    expect(app.read('a.txt'), 'after a fresh read, the write should work').toBe('mine\n')
  })
})
