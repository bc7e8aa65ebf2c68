// e12: notes outlast the session and a compaction, in an index of bounded size.
import { rmSync, statSync } from 'node:fs'
import { holds, model, WINDOW } from '../m6-compaction/model.ts'
import {
  core,
  expect,
  project,
  secret,
  systemOf,
  task,
  together,
  transcriptOf,
} from '../support/index.ts'
import {
  BINARY,
  COMPACT,
  entriesOf,
  errorsOf,
  LATER,
  load,
  many,
  notesOf,
  notesPath,
  remove,
  save,
  TAGS,
  tagProblem,
  withNotes,
} from './notes.ts'

const factsIn = (text: string) => new Set(text.match(/Fact \d+\./g)).size

task('e12', () => {
  core('a note reaches the next session in that folder, and no other', async () => {
    const [summary, body] = [secret(), secret()]
    const app = project({ 'other/project/': '' })

    await app.useAll([save('build', `${summary}\n${body}`)])
    const next = await app.ask('Go on.', [load('build'), 'Done.'])

    expect(systemOf(next.lastRequest), "the next session's index should list it").toContain(summary)
    expect(next.results[0].text, 'read_note should return the rest').toContain(body)
    expect(entriesOf(app), 'the folder should hold the note, and no other file').toEqual([
      'build.md',
    ])
    expect(
      statSync(notesPath(app)).mode & 0o077,
      'the folder should be closed to other users',
    ).toBe(0)
    const other = await app.ask('Hi.', ['Hello.'], { cwd: 'other/project' })
    expect(systemOf(other.lastRequest), "another folder's index should not list it").not.toContain(
      summary,
    )
  })

  core('each conversation starts with the notes as they are then', async () => {
    const app = withNotes({})
    const run = await app.open([
      save('first', 'Alpha.'),
      save('second', 'Beta.'),
      'Saved.',
      'Hi.',
      'Hi.',
      'Hi.',
    ])
    async function indexAfterClear() {
      await run.send('/clear')
      await run.send('Hello.')
      return systemOf(run.lastRequest).match(/Alpha|Beta|Gamma/g) ?? []
    }

    await run.send('Remember.')
    expect(
      (await indexAfterClear()).sort(),
      'after /clear, the index should list the first notes to be saved',
    ).toEqual(['Alpha', 'Beta'])
    notesOf(app).write('first.md', 'Gamma.')
    await run.send('/forget second')
    expect(
      await indexAfterClear(),
      'after a second /clear, the index should show an edit and a /forget',
    ).toEqual(['Gamma'])
    await run.send('/forget first')
    expect(
      await run.send('/notes'),
      'with no notes, /notes should still show the folder',
    ).toContain(notesPath(app))
    expect(await indexAfterClear(), 'once the last note has gone, /clear should list none').toEqual(
      [],
    )
  })

  core('a summary is at most 150 characters of the first line', async () => {
    const [exact, start] = [`${'a'.repeat(149)}Z`, 'b'.repeat(150)]
    const app = withNotes({
      'exact.md': exact,
      'over.md': `${start}QQ`,
      'emoji.md': `${'c'.repeat(149)}😀😀`,
      'hollow.md': '',
      'tag.md': `<${'d'.repeat(148)}Y`,
    })

    const system = systemOf((await app.ask('Hi.', ['Hello.'])).lastRequest)

    expect(system, 'a first line of 150 characters should be whole').toContain(exact)
    expect(system, 'a longer one should keep its first 150 characters').toContain(start)
    expect(system, 'an empty note should have a line too').toContain('hollow')
    expect(system, 'a < should count as one character').toContain('dY')
    expect(system, 'a summary should stop at 150 characters').not.toContain('bQ')
  })

  core('the limits are 4,000 characters and 50 notes, exactly', async () => {
    const app = withNotes({ ...many(47), 'photo.md': BINARY })
    const longest = `${'é'.repeat(3999)}Z`
    function otherSession() {
      notesOf(app).write('theirs.md', 'Theirs.')
      return together(save('longest', longest), save('extra', 'Extra.'))
    }

    const [last, extra, ...rest] = await app.useAll([
      otherSession,
      load('n0'),
      save('N0', 'New.'),
      load('n1'),
      remove('n1'),
      save('bad', `${longest}Z`),
      save('bad', ' \n'),
      save('room', 'Room.'),
    ])

    expect(last.isError, 'a 50th note, of 4,000 characters, should be saved').toBe(false)
    expect(notesOf(app).read('longest.md').trim(), 'it should be saved whole').toBe(longest)
    expect(
      extra.isError,
      'a 51st note should be an error, whoever saved the others, and even if one is not text',
    ).toBe(true)
    expect(entriesOf(app), 'a 51st note should make no file').not.toContain('extra.md')
    expect(rest[1].isError, 'at 50 notes, one should still be replaceable').toBe(false)
    expect(
      errorsOf(rest.slice(4, 6)),
      'a long or blank text should be an error in yolo mode too',
    ).toEqual([true, true])
    expect(rest[6].isError, 'deleting a note should make room for another').toBe(false)
  })

  core('the index lists at most 50 notes, and the user is told of more', async () => {
    const app = withNotes(many(50))
    const full = await app.open(() => 'Hello.')
    await full.send('Hi.')
    expect(factsIn(systemOf(full.lastRequest)), 'all of 50 notes should be listed').toBe(50)
    expect(full.screen, 'with 50 notes there should be no notice').not.toContain('/forget')

    notesOf(app).write('n50.md', 'Fact 50.')
    notesOf(app).write('photo.md', BINARY)
    const shown = (await full.send('/clear')) + (await full.send('Hi.'))
    for (const word of ['/forget', 'photo.md'])
      expect(shown, 'the notices should go by the notes as they are at /clear').toContain(word)
    await full.close()
    rmSync(notesOf(app).path('photo.md'))
    const over = await app.pipe(['Hi.', '/notes'], [save('extra', 'Extra.'), 'Hello.'])

    expect(factsIn(systemOf(over.lastRequest)), 'the index should list 50 of 51 notes').toBe(50)
    expect(over.stderr, 'with 51 notes, a notice should mention /forget').toContain('/forget')
    expect(factsIn(over.screen), '/notes should list all 51').toBe(51)
    expect(entriesOf(app), 'with 51 notes, none should be added or removed').toHaveLength(51)
  })

  core(
    'the notes that this conversation saved are still listed after each compaction',
    async () => {
      const app = withNotes({ 'old.md': 'Old.' })
      const long = 'b'.repeat(150)
      const first = together(
        save('tags', `${TAGS}\nBODY`),
        save('old', 'Replaced.'),
        save('long', `${long}QQ`),
      )
      const script = [
        load('old'),
        first,
        'Saved.',
        ...LATER,
        save('Late One', 'Later.'),
        'Saved.',
        ...LATER,
        'Hi.',
      ]

      const run = await app.pipe(
        ['Go.', '/notes', ...COMPACT, 'Again.', ...COMPACT, 'Hi.'],
        model(script),
        WINDOW,
      )

      const history = transcriptOf(run.lastRequest)
      for (const summary of ['Replaced.', 'Later.', long]) {
        expect(
          history.includes(summary),
          `after two compactions, the history should hold the summary "${summary}"`,
        ).toBe(true)
      }
      expect(
        /BODY|bQ/.test(history),
        'a compaction should keep no more of a note than its summary',
      ).toBe(false)
      const problem = tagProblem(history)
      expect(problem, `after a compaction, the history ${problem}`).toBe(false)
    },
  )

  core('a compaction brings back no note that was deleted, refused or replaced', async () => {
    const app = withNotes({ 'mine.md': 'Mine.' })
    const saves = together(
      save('one', 'GONE 1'),
      save('two', 'GONE 2'),
      save('mine', 'GONE 3'),
      save('kept', 'GONE 4'),
      save('edited', 'GONE 5'),
    )
    const script = [
      saves,
      together(load('one'), load('kept')),
      together(remove('one'), save('kept', 'Second.')),
      () => {
        notesOf(app).write('edited.md', 'By hand.')
        return 'Saved.'
      },
      ...LATER,
      'Hi.',
    ]

    const run = await app.pipe(['Go.', '/forget two', ...COMPACT, 'Hi.'], model(script), WINDOW)

    expect(
      holds(run.lastRequest, 'Second.'),
      'a note that was saved twice should keep its second summary',
    ).toBe(true)
    expect(
      holds(run.lastRequest, 'GONE'),
      'a compaction should list only notes as they are now',
    ).toBe(false)
  })
})
