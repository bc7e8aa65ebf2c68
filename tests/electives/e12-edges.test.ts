// e12: notes beside hooks, /model, a resume and other electives, and the rarer kinds of note.
import { holds, model, WINDOW } from '../m6-compaction/model.ts'
import { hookSettings, says } from '../m9-mcp/hooks.ts'
import { core, expect, field, task, together, toolNames } from '../support/index.ts'
import { definition, send } from './e11-project.ts'
import {
  COMPACT,
  entriesOf,
  errorsOf,
  LATER,
  load,
  MINE,
  many,
  notesOf,
  remove,
  save,
  withNotes,
} from './notes.ts'

const after = (fields) => ({ PostToolUse: says(fields, 'PostToolUse') })

task('e12', () => {
  core('a read and a save still count when a hook adds to their results', async () => {
    const hooks = hookSettings(after({ additionalContext: 'Checked.' }))
    // These three come after the 50 that the index has room for.
    const unlisted = { 'old.md': 'Old.', 'yak.md': 'Same start.', 'zoo.md': 'Mine.' }
    const app = withNotes({ ...many(50), ...unlisted }, hooks)
    const changes = together(
      save('zoo', 'Replaced.'),
      save('yak', 'Same start.\nNew.'),
      remove('old'),
    )
    const script = [together(load('zoo'), load('yak'), load('old')), 'Read.', changes, 'Saved.']
    const lines = ['Read.', '/model claude-opus-4-8', 'Save.', ...COMPACT, ...COMPACT, 'Hi.']

    const run = await app.pipe(lines, model([...script, ...LATER, ...LATER, 'Hi.']), WINDOW)

    expect(
      errorsOf(run.results),
      'a note that was read should be replaced or deleted, also after a hook and /model',
    ).toEqual(Array(6).fill(false))
    for (const summary of ['Replaced.', 'Same start.']) {
      expect(
        JSON.stringify(run.lastRequest).includes(summary),
        `compactions should keep "${summary}", the line of a saved note that the index left out`,
      ).toBe(true)
    }
  })

  core("a saved note's line is kept, though an earlier conversation listed it", async () => {
    const app = withNotes(MINE, hookSettings(after({ updatedToolOutput: 'Withheld.' })))
    const script = ['Hello.', save('build', 'Summary.\nAgain.'), 'Saved.', ...LATER, 'Hi.']
    const lines = ['Hi.', '/forget build', '/clear', 'Save.', ...COMPACT, 'Hi.']

    const run = await app.pipe(lines, model(script), WINDOW)

    expect(
      holds(run.lastRequest, 'Summary.'),
      'after /forget, /clear and a save whose result a hook replaced, a compaction should keep its line',
    ).toBe(true)
  })

  core('the question shows all of a note that the user made longer than the limit', async () => {
    const lines = (word, count) => Array.from({ length: count }, (_, at) => `${word} line ${at}.`)
    const [old, text] = [[...lines('Old', 400), `${'x'.repeat(4100)} End.`], lines('New', 280)]
    const app = withNotes({ 'long-one.md': old.join('\n') })
    const changes = together(save('Long One', text.join('\n')), remove('Long One'))
    const run = await app.open([load('long-one'), changes, 'Done.'], {
      mode: 'default',
      env: { TERM: 'dumb' },
    })

    let from = 0
    run.type('Go.')
    for (const [name, wanted] of Object.entries({
      save_note: [...old, ...text],
      delete_note: old,
    })) {
      await run.waitFor(/Allow \w+\?|Done\./)
      const shown = run.output.slice(from)
      expect(shown.includes(`Allow ${name}?`), `${name} should be asked about`).toBe(true)
      const missing = wanted.find((line) => !shown.includes(line))
      expect(
        missing?.slice(-40),
        `the question about ${name} should show every line`,
      ).toBeUndefined()
      from = run.output.length
      run.type('n')
    }
    await run.prompt()
  })

  core('an empty note is a note', async () => {
    const app = withNotes({ 'empty.md': '', 'void.md': '' })

    const results = await app.useAll([
      save('empty', 'New.'),
      remove('empty'),
      load('empty'),
      save('empty', 'New.'),
      load('void'),
      remove('void'),
    ])

    const why = 'an empty note should be replaced or deleted only once it has been read'
    expect(errorsOf(results), why).toEqual([true, true, false, false, false, false])
  })

  core('a 51st note is an error, even if the 50th came while the question waited', async () => {
    const app = withNotes(many(49))
    const run = await app.open([save('mine', 'Mine.'), 'Done.'], { mode: 'default' })

    run.type('Go.')
    await run.waitFor(/Allow \w+\?|Done\./)
    expect(run.screen, 'a 50th note should be asked about').toContain('Allow save_note?')
    notesOf(app).write('theirs.md', 'Theirs.')
    await run.send('y')

    expect(entriesOf(app), 'a 51st note should make no file').not.toContain('mine.md')
  })

  core('a custom subagent gets none of the tools', async () => {
    const app = withNotes(MINE, definition('fixer'))
    // Without e11, the call to agent fails, and no subagent runs.
    const run = await app.ask('Go.', (_, index) => (index === 0 ? send('fixer') : 'Done.'))

    expect(toolNames(run.requests[0]), 'the main agent should have them').toContain('save_note')
    const offered = run.requests.map(toolNames).filter((names) => !names.includes('task'))
    expect(offered.join(), 'a subagent that may write should get none either').not.toMatch(/_note/)
  })

  core('deleting a note that is a link removes the link', async () => {
    const app = withNotes({}, { 'wiki/one.md': 'One.', 'wiki/two.md': 'Two.' })
    for (const file of ['one.md', 'two.md']) notesOf(app).link(file, app.home.path(`wiki/${file}`))

    await app.pipe(['Go.', '/forget two'], [load('one'), remove('one'), 'Done.'])

    expect(entriesOf(app), "delete_note and /forget should remove the note's own file").toEqual([])
  })

  field('a read does not count if a hook withheld it, or it was truncated', async () => {
    const cases = {
      'a hook withheld': withNotes(MINE, hookSettings(after({ updatedToolOutput: 'Withheld.' }))),
      'was too long to send': withNotes({ 'build.md': `Summary.\n${'Mine. '.repeat(6000)}` }),
    }
    for (const [what, app] of Object.entries(cases)) {
      const results = await app.useAll([load('build'), save('build', 'New.')])
      const why = `a note that ${what} has not been read, so it should not be replaced`
      expect(errorsOf(results), why).toEqual([false, true])
    }
  })

  field('a read outlasts a resume, and not a rewind', async () => {
    const app = withNotes({ ...MINE, 'old.md': 'Old.' })
    await app.ask('Read.', [load('old'), 'Read.'])
    const changes = together(save('old', 'Replaced.'), load('build'))
    const script = [changes, 'Saved.', save('build', 'New.'), 'Done.']

    const run = await app.pipe(['Save.', '/rewind 2', 'Again.'], script, { args: ['--continue'] })

    const why = 'a read that the history still holds should count after a resume'
    expect(notesOf(app).read('old.md').trim(), why).toBe('Replaced.')
    // The rest needs e9.
    if (holds(run.lastRequest, 'Saved.')) return
    expect(notesOf(app).read('build.md'), 'a rewound read should not count').toContain('Mine.')
  })
})
