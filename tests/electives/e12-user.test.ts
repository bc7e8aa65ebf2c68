// e12: the user stays in charge of the notes, with permission rules, /notes and /forget.
import { core, expect, task } from '../support/index.ts'
import { BINARY, entriesOf, errorsOf, load, notesOf, notesPath, save, withNotes } from './notes.ts'

task('e12', () => {
  core('an allow rule spares the question, and a deny rule stops the call', async () => {
    const permissions = { allow: ['save_note'], deny: ['read_note'] }
    const app = withNotes({ 'old.md': 'Old.' }, { '.agent/settings.json': { permissions } })

    const results = await app.useAll([save('new', 'New.'), load('old')], { mode: 'default' })

    expect(errorsOf(results), 'the rules should allow save_note, and deny read_note').toEqual([
      false,
      true,
    ])
  })

  core('/notes and /forget need no model, and /memory is as it was', async () => {
    const notes = {
      'build.md': `Use make.\n${'Really. '.repeat(600)}Not cmake.`,
      'photo.md': BINARY,
      'build-more.md': 'More.',
      'My Note.md': 'Mine.',
    }
    const app = withNotes(notes, { 'diary.md': 'Diary.' }, { 'AGENT.md': 'Be brief.' })
    const run = await app.open([], { mode: 'default' })
    notesOf(app).write('late.md', 'Written since.')

    const list = await run.send('/notes')
    for (const part of [
      'build',
      'Use make.',
      'my-note',
      'photo',
      'Written since.',
      notesPath(app),
    ]) {
      expect(
        list,
        "/notes should show each note's name and summary as they are now, and the folder",
      ).toContain(part)
    }
    expect(await run.send('/notes Build'), '/notes NAME should show the note').toContain(
      'Not cmake.',
    )
    expect(await run.send('/notes My Note'), 'a name may have a space').toContain('Mine.')
    notesOf(app).write('build.md', 'Use just.')
    for (const line of ['/notes', '/notes build'])
      expect(await run.send(line), `${line} should show an edit`).toContain('Use just.')
    for (const args of ['', ' bui', ' *', ' ../../../../diary']) await run.send(`/forget${args}`)
    expect(entriesOf(app), "/forget without a note's name should delete nothing").toHaveLength(5)
    expect(app.home.exists('diary.md'), '/forget should not follow a path').toBe(true)
    for (const command of ['/notes', '/forget']) {
      expect(
        await run.send(`${command} missing`),
        `${command} with an unknown name should list the names`,
      ).toContain('build-more')
    }
    for (const name of ['build', 'My Note', 'photo', 'late']) await run.send(`/forget ${name}`)
    expect(entriesOf(app), '/forget NAME should delete that note, and no other').toEqual([
      'build-more.md',
    ])
    expect(await run.send('/memory'), '/memory should still list AGENT.md').toContain('AGENT.md')
    expect(run.screen, 'no built-in command should be taken over').not.toContain('is built in')
  })

  core("a note's control characters never reach the terminal", async () => {
    const text = 'Title \x1b]0;owned\x07\nBody \x1b]0;owned\x07'
    const app = withNotes({ 'odd.md': text })

    const run = await app.pipe(['/notes', '/notes odd', 'Go.', 'n'], [save('new', text), 'Done.'], {
      mode: 'default',
    })

    expect(run.stdout, '/notes odd should show the note').toContain('Body')
    expect(run.output, "a note's escape sequence should not be written as it is").not.toContain(
      '\x1b]0;',
    )
  })
})
