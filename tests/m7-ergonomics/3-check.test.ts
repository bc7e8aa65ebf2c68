// m7.3: a write that breaks the syntax is told so at once.

import { call, core, expect, field, project, task } from '../support/index.ts'

/** Each `name:line: message` row of a result. */
const problemsIn = (text: string) => text.match(/(?<=^[ *•-]*)[\w/]\S*:\d+: \S.*$/gm) ?? []
const placesIn = (text: string) => problemsIn(text).map((row) => row.split(': ')[0])

// The parser reads on after this error, so a file can hold it more than once.
const unset = (name: string) => `const ${name};\n`

task('m7.3', () => {
  core('an edit that breaks the syntax says where, and still stands', async () => {
    const app = project({ 'src/a.ts': 'let a = 1\nlet b = 2\n' })

    const result = await app.use('edit_file', { path: 'src/a.ts', old_str: '2', new_str: '* 2' })

    expect(placesIn(result.text), 'wanted name:line: message, on its own line').toEqual([
      'src/a.ts:2',
    ])
    expect(result.text, "wanted the problem's message").toContain('Unexpected token')
    expect(result.text, "wanted the tool's own result kept, and first").toMatch(/^Edited src\/a/)
    expect(result.isError, 'the write was made, so it is no error').toBe(false)
    expect(app.read('src/a.ts'), 'the write should not be rolled back').toContain('* 2')
  })

  core('a new file is checked too, JSON included', async () => {
    const app = project()

    const results = await app.useAll([
      call('write_file', { path: 'a.js', content: '// 😀😀😀😀\n)\n\n\n' }),
      call('write_file', { path: 'b.json', content: '{\n  "a": 1\n  "b": 2\n}\n' }),
    ])

    expect(
      results.flatMap(({ text }) => placesIn(text)),
      'a new file should be checked too',
    ).toEqual(['a.js:2', 'b.json:3'])
  })

  core('a good write gains no words, and a broken one does', async () => {
    const app = project({ 'a.txt': 'let a = 1\n', 'a.ts': 'let a = 1\n' })
    const edit = (path: string, old_str: string, new_str: string) =>
      call('edit_file', { path, old_str, new_str })

    const [plain, good, broken] = await app.useAll([
      edit('a.txt', '1', ')'),
      edit('a.ts', '1', '2'),
      edit('a.ts', '2', ')'),
    ])

    expect(placesIn(broken.text), 'the broken edit should be reported').toEqual(['a.ts:1'])
    expect([plain.text, good.text], 'with no news, return the result as it is').toEqual([
      'Edited a.txt.',
      'Edited a.ts.',
    ])
  })

  core('a problem that was there before is left out, though its line has moved', async () => {
    const app = project({ 'a.ts': `// top\n${unset('old')}` })

    const { text } = await app.use('edit_file', {
      path: 'a.ts',
      old_str: '// top',
      new_str: '// top\nreturn\n// more',
    })

    expect(placesIn(text), 'compare the messages, and not the lines').toEqual(['a.ts:2'])
  })

  core('every new problem is reported, even if as many old ones were fixed', async () => {
    const app = project({ 'a.ts': unset('a') + unset('b') })

    const { text } = await app.use('edit_file', {
      path: 'a.ts',
      old_str: unset('a') + unset('b'),
      new_str: 'return\nlet x = 1 ?? 2 || 3\n',
    })

    expect(placesIn(text).sort(), 'wanted both new problems').toEqual(['a.ts:1', 'a.ts:2'])
  })

  core(
    'a file that was already broken gains no words, and a failed write is still an error',
    async () => {
      const app = project({ 'a.ts': `// top\n${unset('a')}${unset('b')}return\n` })
      const edit = (old_str: string, new_str: string) =>
        call('edit_file', { path: 'a.ts', old_str, new_str })

      const [moved, fixed, failed] = await app.useAll([
        edit('// top', '//\n//'),
        edit('return', ''),
        edit('absent', ''),
      ])

      expect(moved.text, 'no problem is new, so the result should be unchanged').toBe(
        'Edited a.ts.',
      )
      expect(fixed.text, 'a problem that has gone is not news').toBe('Edited a.ts.')
      expect(failed.isError, "the tool's error should not be caught").toBe(true)
    },
  )

  field('old problems do not use up the room for new ones', async () => {
    const app = project({ 'a.ts': `${[...'abcdef'].map(unset).join('')}// end\n` })

    const { text } = await app.use('edit_file', {
      path: 'a.ts',
      old_str: '// end',
      new_str: 'return',
    })

    expect(placesIn(text), 'find the new problems before you apply MAX_PROBLEMS').toEqual([
      'a.ts:7',
    ])
  })

  field('one more of a problem that was there before is still news', async () => {
    const app = project({ 'a.ts': `${unset('a')}return\n// end\n` })

    const { text } = await app.use('edit_file', {
      path: 'a.ts',
      old_str: '// end',
      new_str: unset('b'),
    })

    expect(problemsIn(text), 'one problem is new: each old one accounts for only one').toHaveLength(
      1,
    )
  })

  field('a flood of problems is cut to the first five', async () => {
    const content = [...'abcdefgh'].map(unset).join('')

    const { text } = await project().use('write_file', { path: 'a.ts', content })

    expect(placesIn(text), 'wanted MAX_PROBLEMS of them').toEqual(
      [1, 2, 3, 4, 5].map((line) => `a.ts:${line}`),
    )
  })

  field('a new problem is reported, even if more old ones were fixed', async () => {
    const old = [...'abc'].map(unset).join('')

    const { text } = await project({ 'a.ts': old }).use('edit_file', {
      path: 'a.ts',
      old_str: old,
      new_str: 'return\n',
    })

    expect(placesIn(text), 'fewer problems does not mean that none is new').toEqual(['a.ts:1'])
  })
})
