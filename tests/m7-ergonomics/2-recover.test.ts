// m7.2: a read recovers from a path that is nearly right, and says so.

import { exportsOf, settled } from '../support/exports.ts'
import { call, core, expect, field, project, secret, task } from '../support/index.ts'

task('m7.2', () => {
  core('a read of a near miss gets the file, and is told its real path', async () => {
    const word = secret()
    const app = project({ 'src/cart.ts': `// ${word}\n` })

    const results = await app.useAll([
      call('read_file', { path: 'src/cart.js' }),
      call('read_file', { path: 'cart.ts' }),
    ])

    for (const { isError, text, input } of results) {
      const [note, ...rest] = text.split('\n')
      expect(isError, 'with one guess, a read should go ahead').toBe(false)
      expect(rest.join('\n'), "wanted the file's text, below a line of your own").toContain(word)
      expect(note, 'wanted the real path on the first line').toContain('src/cart.ts')
      expect(
        note.replace('src/cart.ts', ''),
        'the first line should also name the path that was asked for',
      ).toContain(input.path)
    }
  })

  core('a recovered read keeps the rest of its input', async () => {
    const app = project({ 'src/list.txt': 'apples\npears\nplums\n' })

    const { text } = await app.use('read_file', { path: 'list.txt', start_line: 2, end_line: 2 })

    expect(text, 'wanted line 2 of the real file').toContain('pears')
    expect(text, 'only `path` should change in the input').not.toMatch(/apples|plums/)
  })

  core('any tool that only reads recovers, and its errors are still errors', async () => {
    const word = secret()
    const app = project({ 'src/cart.ts': `// ${word}\n`, 'src/till.ts': ')\n' })

    const [outlined, failed] = await app.useAll([
      call('outline', { path: 'cart.ts' }),
      call('outline', { path: 'till.ts' }),
    ])

    expect(outlined.text, "outline should recover too: go by the tool's risk").toContain(word)
    expect(failed.isError, 'if the recovered call fails, that should be an error').toBe(true)
    expect(failed.text, "the error should be the tool's own").toContain('does not parse')
  })

  core('with several guesses nothing is read, and the error lists them', async () => {
    const word = secret()
    const many = ['api', 'cli', 'docs', 'test', 'web'].map((folder) => `${folder}/index.ts`)
    const two = ['api/main.ts', 'web/main.ts']
    const app = project(Object.fromEntries([...many, ...two].map((path) => [path, word])))

    const results = await app.useAll([
      call('read_file', { path: 'main.ts' }),
      call('read_file', { path: 'index.ts' }),
      call('edit_file', { path: 'index.ts', old_str: 'a', new_str: 'b' }),
    ])

    for (const { isError, text, input } of results) {
      expect(isError, 'with several guesses, the call should fail').toBe(true)
      expect(text, 'no file should be read').not.toContain(word)
      for (const guess of input.path === 'main.ts' ? two : many) {
        expect(text, `the error should list ${guess}`).toMatch(new RegExp(`\\b${guess}\\b`))
      }
    }
  })

  core('an edit of a near miss changes nothing, and suggests the file', async () => {
    const app = project({ 'src/cart.ts': 'let a = 1\n' })

    const result = await app.use('edit_file', { path: 'cart.ts', old_str: '1', new_str: '2' })

    expect(app.read('src/cart.ts'), 'a write must never act on a guess').toBe('let a = 1\n')
    expect(result.isError, 'the edit should fail').toBe(true)
    expect(result.text, 'wanted the guess in the error').toContain('src/cart.ts')
  })

  core('with no guess, the tool gives its own error', async () => {
    const results = await project({ 'a.txt': '' }).useAll([
      call('read_file', { path: 'zebra.md' }),
      call('edit_file', { path: 'zebra.md', old_str: 'a', new_str: 'b' }),
    ])

    for (const { isError, text, name } of results) {
      expect(isError, `${name} should fail`).toBe(true)
      expect(text, `wanted ${name}'s own error`).toMatch(/^zebra\.md does not exist\. List/)
    }
  })

  field('a tool that runs its file never acts on a guess', async () => {
    const { recoverPath, recovering } = await exportsOf('tools/recover.ts')
    const app = project({ 'scripts/deploy.sh': '' })
    const ran = []
    const execute = async ({ path }) => `${ran.push(path)}`
    const risky = { name: 'read_file', risk: 'execute', needsFile: true, execute }
    // The second is its name in the first release.
    const tool = (recoverPath ?? recovering)(risky)
    const ctx = { cwd: app.dir, signal: new AbortController().signal, canRead: () => true }

    const { error } = await settled(tool.execute({ path: 'deploy.sh' }, ctx))

    expect(ran, "only a tool whose risk is 'read' may act on a guess").toEqual([])
    expect(error?.message ?? '', 'wanted the guess in the error').toContain('scripts/deploy.sh')
  })
})
