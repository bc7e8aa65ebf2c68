// e9: the list of checkpoints, and what a rewind does to the conversation.
import { chmodSync, readdirSync } from 'node:fs'
import { hookSettings } from '../m9-mcp/hooks.ts'
import { core, expect, field, lastResult, optional, project, task } from '../support/index.ts'
import {
  diskOf,
  expectDisk,
  expectRows,
  obliging,
  open,
  rewindNotes,
  rowsOf,
  spoken,
} from './checkpoints.ts'

const exchange = (...prompts: string[]) => prompts.flatMap((it) => [it, `Heard: ${it}`])
const calling = (name: string, input: object) => `Call: ${name} ${JSON.stringify(input)}`

task('e9', () => {
  core('a rename by sed and mv under -p is taken back after a resume', async () => {
    const app = project({ 'cart.js': 'total()\r\n', 'till.js': 'total\n' }, { git: false })
    const before = diskOf(app)
    await app.ask(
      'Run: sed s/total/sum/ cart.js > new && mv new cart.js && mv till.js pay.js',
      obliging,
    )
    const renamed = diskOf(app)

    const second = await open(app, { args: ['--continue'] }, optional(obliging))
    await second.send('/rewind 1')
    expectDisk(app, before, 'after --continue, /rewind 1 should take back what the command did')
    await second.close()

    const third = await open(app, { args: ['--continue'] })
    await third.send('Next')
    expect(spoken(third.lastRequest), 'a rewind should outlast a resume').toEqual(['Next'])
    const [note = ''] = rewindNotes(third.lastRequest)
    expect(
      note,
      'after a resume, the history should hold the note, which names the files',
    ).toContain('till.js')
    await third.send('/rewind 2')
    expectDisk(app, renamed, 'a rewind should be taken back after a resume too')
  })

  core('each session has a list of its own', async () => {
    const app = project({ 'a.txt': 'one' })
    await app.ask('Apples', obliging)
    const [folder] = readdirSync(app.home.path('.agent/sessions'))
    const [log] = readdirSync(app.home.path(`.agent/sessions/${folder}`))
    app.write('a.txt', 'two')

    const run = await open(app)
    expectRows(await run.send('/rewind'), [], 'a new session should have no checkpoints')
    await run.send('Pears')
    await run.send('/clear')
    await run.send('/rewind 1')
    expectRows(await run.send('/rewind'), [], '/clear should begin an empty list')
    await run.send('Plums')
    expectRows(await run.send('/rewind'), ['Plums'], 'after /clear, the numbers should start at 1')
    await run.close()

    const resumed = await open(app, { args: ['--resume', log.slice(0, 8)] })
    await resumed.send('Figs')
    const why = "--resume should go on with that session's list"
    expectRows(await resumed.send('/rewind'), ['Apples', 'Figs'], why)
    await resumed.send('/rewind 1 files')
    expect(app.read('a.txt'), "later sessions should not spoil an earlier one's snapshot").toBe(
      'one',
    )
  })

  core('a checkpoint comes before the hooks, and there is one for each prompt', async () => {
    const hooks = hookSettings({
      UserPromptSubmit: 'echo x >> hooked.txt; if grep -q Blocked; then exit 2; fi',
      Stop: 'if [ ! -e stopped.txt ]; then touch stopped.txt; echo More >&2; exit 2; fi',
    })
    const saved = `Check\nthe till\n2. then the cart ${'and so on '.repeat(40)}`
    const app = project({}, { home: { ...hooks, '.agent/commands/check.md': saved } })
    const before = diskOf(app)
    const run = await open(app)
    // A blocked prompt leaves no history, so its second checkpoint is much like its first.
    for (const line of ['Same', 'Blocked', 'Blocked', '/cost', '!true', '/check', 'Same'])
      await run.send(line)

    const shown = await run.send('/rewind')
    const prompts = ['Same', 'Blocked', 'Blocked', 'Check the till 2. th', 'Same']
    expectRows(shown, prompts, 'each prompt, and nothing else, should get one line in the list')
    expect(rowsOf(shown)[3].length, 'a line should stay within 120 characters').toBeLessThan(121)
    await run.send('/rewind 1 files')
    expectDisk(app, before, "a checkpoint should be taken before the prompt's hooks run")
  })

  core('files, conversation and both each take back just that, and tell the model', async () => {
    const app = project({ 'a.txt': '1', 'same.txt': 'x' })
    const run = await open(app)
    await run.send('One')
    app.write('a.txt', '2')
    await run.send('Two')
    app.write('a.txt', '3')
    app.write('src/new.txt', 'x')

    const shown = await run.send('/rewind 2 files')
    expect(app.read('a.txt'), '/rewind 2 files should go to just before the second prompt').toBe(
      '2',
    )
    expect(run.requests, 'a rewind should send no request').toHaveLength(2)
    await run.send('Three')
    const kept = [...exchange('One', 'Two'), 'Three']
    expect(spoken(run.lastRequest), '`files` should keep the conversation').toEqual(kept)
    const notes = rewindNotes(run.lastRequest)
    expect(notes, 'the model should get one note that holds /rewind').toHaveLength(1)
    for (const [where, text] of Object.entries({ 'the output': shown, 'the note': notes[0] })) {
      expect(text, `${where} should name a restored file`).toContain('a.txt')
      expect(text, `${where} should name a removed file`).toContain('src/new.txt')
      expect(text, `${where} should name no file that was the same`).not.toContain('same.txt')
    }

    app.write('a.txt', '4')
    await run.send('/rewind 2 conversation')
    expect(app.read('a.txt'), '`conversation` should keep the files').toBe('4')
    await run.send('Four')
    const why = '`conversation` should go to just before that prompt'
    expect(spoken(run.lastRequest), why).toEqual([...exchange('One'), 'Four'])
    expect(rewindNotes(run.lastRequest), 'that rewind too should leave a note').toHaveLength(1)

    await run.send('/rewind 1')
    await run.send('Five')
    await run.send('Six')
    expect(app.read('a.txt'), '/rewind 1 should restore the files').toBe('1')
    expect(spoken(run.lastRequest), '/rewind 1 should empty the history').toEqual([
      ...exchange('Five'),
      'Six',
    ])
    expect(rewindNotes(run.lastRequest), 'a rewind of both should leave one note').toHaveLength(1)

    await run.send('/rewind 4 conversation')
    await run.send('Seven')
    const both = "a checkpoint's history should come back with its note, and gain one"
    expect(rewindNotes(run.lastRequest), both).toHaveLength(2)
  })

  core('every rewind can be taken back, and no number ever changes', async () => {
    const app = project({ 'a.txt': 'old' })
    const run = await open(app)
    await run.send('One')
    const [said, rows] = [['One'], ['One']]
    for (const part of ['', ' files', ' conversation']) {
      // No checkpoint holds these yet.
      app.write('a.txt', `mine${part}`)
      app.write(`new${part}.txt`, 'mine')
      const [present, back] = [diskOf(app), `/rewind ${rows.length + 1}`]
      expect(await run.send(`/rewind 1${part}`), 'a rewind should print its way back').toContain(
        back,
      )
      app.write('a.txt', 'later')
      await run.send(back)
      expectDisk(app, present, `${back} should take back /rewind 1${part}`)
      const prompt = `After${part}`
      await run.send(prompt)
      const why = `${back} should bring back the conversation from before /rewind 1${part}`
      expect(spoken(run.lastRequest), why).toEqual([...exchange(...said), prompt])
      said.push(prompt)
      rows.push('/rewind', '/rewind', prompt)
    }
    expectRows(await run.send('/rewind'), rows, 'a rewind should add a checkpoint, and drop none')
    app.write('a.txt', 'last')
    await run.send('/rewind 10 files')
    expect(app.read('a.txt'), '/rewind 10 should go to the tenth').toBe('mine conversation')
  })

  core('the first checkpoint outlasts a hundred more', async () => {
    const app = project({ 'a.txt': 'old' }, { git: false })
    const rewinds = Array(100).fill('/rewind 2 files')
    const lines = ['Run: echo new > a.txt', 'Two', ...rewinds, '/rewind 1 files', '/rewind']
    const run = await app.pipe(lines, obliging)
    expect(app.read('a.txt'), 'checkpoint 1 should still be the first one').toBe('old')
    expect(rowsOf(run.screen).length, '/rewind should list every checkpoint').toBe(103)
  })

  core('a list, a wrong number or a wrong word changes nothing', async () => {
    const app = project({ 'a.txt': 'old' })
    const run = await open(app)
    await run.send('One')
    await run.send('Two')
    app.write('a.txt', 'new')
    const wrong = [
      '',
      '0',
      '3',
      '-1',
      '1.5',
      '1x',
      '0x1',
      '1 both',
      '1 files2',
      'files',
      '1 file',
      '1 2',
      '1 files conversation',
    ]
    for (const line of wrong.map((args) => `/rewind ${args}`.trim())) {
      const shown = await run.send(line)
      expect(app.read('a.txt'), `${line} should change no file`).toBe('new')
      const answer = shown.slice(shown.indexOf('\n'))
      if (line !== '/rewind')
        expect(answer, `${line} should show how to use it`).toContain('/rewind')
    }
    expectRows(await run.send('/rewind'), ['One', 'Two'], 'none of those should add a checkpoint')
    await run.send('Three')
    const why = 'a /rewind that is refused should leave the history alone'
    expect(spoken(run.lastRequest), why).toEqual([...exchange('One', 'Two'), 'Three'])
    expect(rewindNotes(run.lastRequest), why).toEqual([])
  })

  core('after a rewind, neither /undo nor a stale write undoes it', async () => {
    const app = project({ 'a.txt': 'first\n' })
    const edit = calling('edit_file', { path: 'a.txt', old_str: 'first', new_str: 'second' })
    const overwrite = calling('write_file', { path: 'a.txt', content: 'blind\n' })
    const run = await open(app)
    await run.send(calling('read_file', { path: 'a.txt' }))
    await run.send(edit)
    await run.send('/rewind 2 conversation')
    await run.send(overwrite)
    const forgot = 'the model has forgotten its edit, so a write over it should be refused'
    expect(app.read('a.txt'), `${forgot}. Use host.reopen`).toBe('second\n')

    await run.send('/rewind 3')
    await run.send(calling('read_file', { path: 'a.txt' }))
    await run.send(calling('write_file', { path: 'a.txt', content: 'third\n' }))
    await run.send('/rewind 1 files')
    await run.send('/undo')
    expect(app.read('a.txt'), '/undo should leave a rewound file alone').toBe('first\n')
    await run.send(overwrite)
    const why = 'a write over a file that was rewound since it was read should be refused'
    expect(lastResult(run.lastRequest).isError, why).toBe(true)
  })

  core('20 paths of any kind are all named, and a rewind of none leaves a note too', async () => {
    const app = project({ 'mode.sh': 'true' })
    const run = await open(app)
    await run.send('One')
    const files = Array.from({ length: 17 }, (_, at) => `file-${at}.txt`)
    for (const path of [...files, 'hollow/']) app.write(path, '')
    app.link('shortcut', 'nowhere')
    chmodSync(app.path('mode.sh'), 0o700)

    const shown = await run.send('/rewind 1 files')
    await run.send('/rewind 1 files')
    await run.send('Two')

    const notes = rewindNotes(run.lastRequest)
    expect(notes, 'each rewind should add a note, even if no file differed').toHaveLength(2)
    for (const path of [...files, 'hollow', 'shortcut', 'mode.sh']) {
      expect(shown, 'the output should name each of 20 paths').toContain(path)
      expect(notes[0], 'the note should name each of 20 paths').toContain(path)
    }
  })

  field('a rewind of hundreds of files leaves a short note', async () => {
    const app = project({ '.gitignore': '*.log\n' })
    const run = await open(app)
    await run.send('One')
    for (let at = 0; at < 300; at++) app.write(`generated/a-rather-long-name-${at}.txt`, '')
    for (let at = 0; at < 150; at++) app.write(`generated-and-ignored-so-it-is-left-${at}.log`, '')
    await run.send('/rewind 1 files')
    expect(app.exists('generated'), 'every new file should be removed').toBe(false)
    await run.send('Two')
    const [note = ''] = rewindNotes(run.lastRequest)
    expect(note, 'the note should name some of the files').toContain('generated')
    expect(note.length, 'the note should stay under 5,000 characters').toBeLessThan(5000)
  })
})
