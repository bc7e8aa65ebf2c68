// Given code of m2 that a drill breaks. A drill is graded by a test in its milestone's suite.
import { appendFileSync, readFileSync } from 'node:fs'
import { call, expect, given, project, task } from '../support/index.ts'

task('m2.1', () => {
  given('a rewrite does not damage a file that is not UTF-8', async () => {
    const bytes = Buffer.from('café\n', 'latin1')
    const app = project({ 'menu.txt': bytes })

    await app.useAll([
      call('read_file', { path: 'menu.txt' }),
      call('write_file', { path: 'menu.txt', content: 'caf\uFFFD\ntea\n' }),
    ])

    expect(readFileSync(app.path('menu.txt')), 'the file should be as it was').toEqual(bytes)
  })

  given('a file that changed since it was read is not overwritten', async () => {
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
