// e12: a note is replaced or deleted only as the model read it, and in its own file.
import { linkSync, lstatSync } from 'node:fs'
import type { ToolResult } from '../../workbook/fake/read.ts'
import { holds, model, WINDOW } from '../m6-compaction/model.ts'
import { core, expect, field, resultsOf, systemOf, task, together } from '../support/index.ts'
import {
  BINARY,
  COMPACT,
  entriesOf,
  errorsOf,
  LATER,
  load,
  MINE,
  notesOf,
  remove,
  save,
  withNotes,
} from './notes.ts'

const expectRead = ([{ name, isError }]: ToolResult[]) =>
  expect(isError, `the first call, to ${name}, should succeed`).toBe(false)

task('e12', () => {
  core('what the user wrote is read whole, and replaced in its own file', async () => {
    const long = `${'Long. '.repeat(1000)}The end.`
    const app = withNotes({ 'My Note.MD': `\ufeffMine.\r\n${long}\r\n`, 'Old Note.md': 'Old.' })

    const [read] = await app.useAll([
      load('my-note'),
      save('My Note', 'Short.'),
      load('old-note'),
      remove('old-note'),
    ])

    expect(read.text.includes(long), 'a note that the user made longer should be read whole').toBe(
      true,
    )
    expect(
      entriesOf(app),
      'my-note should stay in My Note.MD, and Old Note.md should be deleted',
    ).toEqual(['My Note.MD'])
    expect(notesOf(app).read('My Note.MD').trim(), 'it should hold the new text').toBe('Short.')
  })

  core('a file that cannot be read gets a notice, and is never replaced', async () => {
    const app = withNotes({ 'photo.md': BINARY, 'good.md': 'Still listed.' })

    const run = await app.ask('Go.', [
      load('photo'),
      save('photo', 'New.'),
      remove('photo'),
      'Done.',
    ])

    expect(run.screen.split('●')[0], 'a notice at the start should name the file').toContain(
      'photo.md',
    )
    expect(systemOf(run.lastRequest), 'the other notes should be listed').toContain('Still listed.')
    expect(errorsOf(run.results), 'reading, replacing and deleting it should be errors').toEqual([
      true,
      true,
      true,
    ])
    expect(notesOf(app).read('photo.md'), 'the file should be unchanged').toBe('\x01\0\x02')
  })

  core('two sessions lose nothing of each other, even while a question waits', async () => {
    const app = withNotes({ 'shared.md': 'Old.', 'stale.md': 'Old.' })
    const changes = together(
      save('shared', 'Mine.'),
      save('both', 'Mine.'),
      remove('stale'),
      save('own', 'Mine.'),
    )
    const run = await app.open([together(load('shared'), load('stale')), changes, 'Done.'], {
      mode: 'default',
    })

    run.type('Go.')
    for (const name of ['shared', 'both', 'stale', 'theirs']) {
      await run.waitFor(/Allow \w+\?|Done\./)
      expect(run.output, 'each save and delete should be asked about').not.toContain('Done.')
      notesOf(app).write(`${name}.md`, 'Theirs.')
      run.type('y')
    }
    await run.prompt()

    const texts = entriesOf(app).map((file) => `${file}: ${notesOf(app).read(file).trim()}`)
    expect(
      texts,
      'a note that changes while the question waits should not be replaced or deleted',
    ).toEqual([
      'both.md: Theirs.',
      'own.md: Mine.',
      'shared.md: Theirs.',
      'stale.md: Theirs.',
      'theirs.md: Theirs.',
    ])
  })

  core('a save is atomic', async () => {
    const app = withNotes({ 'build.md': 'Old.' })
    // A second name for the old file shows what a reader that has it open would see.
    linkSync(notesOf(app).path('build.md'), app.path('opened.md'))

    await app.useAll([load('build'), save('build', 'New.')])

    expect(notesOf(app).read('build.md').trim(), 'the note should be replaced').toBe('New.')
    expect(
      app.read('opened.md'),
      'a save should put a new file in place, and not write into the old one',
    ).toBe('Old.')
  })

  core('a read counts only if the model made it, in this conversation', async () => {
    const app = withNotes(MINE)
    const script = [load('build'), 'Read.', save('build', 'New.'), remove('build'), 'Done.']

    const run = await app.pipe(['Read.', '/clear', '/notes', '/notes build', 'Change it.'], script)

    expectRead(resultsOf(run.requests[1]))
    expect(entriesOf(app), 'after /clear, an unread note should not be deleted').toEqual([
      'build.md',
    ])
    expect(
      notesOf(app).read('build.md'),
      'after /clear, an unread note should not be replaced',
    ).toContain('Mine.')
  })

  core('a line that the user adds after the read is not lost', async () => {
    const app = withNotes({ 'build.md': `Summary.\n${'x'.repeat(4500)}\n` })
    function addThenSave() {
      notesOf(app).write('build.md', `${notesOf(app).read('build.md')}Added.\n`)
      return save('build', 'New.')
    }

    const results = await app.useAll([load('build'), addThenSave])

    expectRead(results)
    expect(
      notesOf(app).read('build.md').endsWith('Added.\n'),
      'a note that has grown since it was read should not be replaced',
    ).toBe(true)
  })

  field('a note whose end was removed must be read again', async () => {
    const app = withNotes({ 'build.md': 'Summary.\nWrong.\n' })
    function shortenThenSave() {
      notesOf(app).write('build.md', 'Summary.\n')
      return save('build', 'Summary.\nWrong.\nMore.')
    }

    const results = await app.useAll([load('build'), shortenThenSave])

    expectRead(results)
    expect(notesOf(app).read('build.md'), 'the save should be refused').toBe('Summary.\n')
  })

  field('a read in the same reply as the save does not count', async () => {
    const app = withNotes(MINE)

    const results = await app.useAll([together(load('build'), save('build', 'New.'))])

    expectRead(results)
    expect(
      notesOf(app).read('build.md'),
      'a save that was written before the read came back should be refused',
    ).toContain('Mine.')
  })

  field('a read that compaction has dropped does not count', async () => {
    const app = withNotes(MINE)
    const script = [load('build'), 'Read.', ...LATER, save('build', 'New.'), 'Done.']

    const run = await app.pipe(['Read.', ...COMPACT, 'Change it.'], model(script), WINDOW)

    expectRead(resultsOf(run.requests[1]))
    expect(holds(run.lastRequest, 'Mine.'), "compaction should drop a note's body").toBe(false)
    expect(
      notesOf(app).read('build.md'),
      'a note whose text the model no longer has should not be replaced',
    ).toContain('Mine.')
  })

  field('a note that is a link stays a link', async () => {
    const app = withNotes({}, { 'wiki/build.md': 'Old.' })
    notesOf(app).link('build.md', app.home.path('wiki/build.md'))

    await app.useAll([load('build'), save('build', 'New.')])

    expect(app.home.read('wiki/build.md').trim(), "a save should reach the link's target").toBe(
      'New.',
    )
    expect(lstatSync(notesOf(app).path('build.md')).isSymbolicLink(), 'the link should stay').toBe(
      true,
    )
  })
})
