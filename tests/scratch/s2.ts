// s2: tools that write, edit, run and search.

import { randomInt } from 'node:crypto'
import {
  bash,
  type Checks,
  call,
  quoted,
  type Reply,
  read,
  secret,
  type ToolResult,
  type Trial,
  want,
  wantError,
  wantFile,
  wantNoText,
  wantOk,
  wantTool,
  write,
  YOLO,
} from './support/index.ts'

const MAX_RESULT_CHARS = 30_000

const edit = (path: string, old_str: string, new_str: string): Reply =>
  call('edit_file', { path, old_str, new_str })

/** Has the model make these calls, once it has seen that the tool is offered. */
function withTool(
  trial: Trial,
  name: string,
  parameters: string[],
  calls: Reply[],
): Promise<ToolResult[]> {
  return trial.use((request, at) => {
    wantTool(request, name, parameters)
    return calls[at] ?? 'Done.'
  })
}

export const checks: Checks = {
  's2.1': {
    async 'write_file creates a file with its folders, or replaces one'(trial) {
      const [fresh, changed] = [`${secret()} é😀\n`, secret()]
      trial.write('old.txt', 'A longer text than the one that will replace it.\n')
      const calls = [
        write('a/b/new.txt', fresh),
        read('old.txt'),
        write('old.txt', changed),
        write('empty.txt', ''),
      ]
      for (const result of await withTool(trial, 'write_file', ['path', 'content'], calls))
        wantOk(result)
      wantFile(trial, 'a/b/new.txt', fresh)
      wantFile(trial, 'old.txt', changed)
      wantFile(trial, 'empty.txt', '')
    },
  },

  's2.2': {
    async 'edit_file replaces one exact match, and nothing else'(trial) {
      const word = secret()
      trial.write('a.js', `const ${word} = f(a.b)\n  next()\nf(axb) // gone\n`)
      const calls = [
        read('a.js'),
        edit('a.js', 'f(a.b)\n  next', "'$& \\1 $$'\n  last"),
        edit('a.js', ' // gone', ''),
      ]
      for (const result of await withTool(
        trial,
        'edit_file',
        ['path', 'old_str', 'new_str'],
        calls,
      ))
        wantOk(result)
      wantFile(trial, 'a.js', `const ${word} = '$& \\1 $$'\n  last()\nf(axb)\n`)
    },
    async 'no match, or more than one, is an error that changes nothing'(trial) {
      const text = `${secret()}\nsame\nsame\n`
      trial.write('a.txt', text)
      const calls = [read('a.txt'), edit('a.txt', 'absent', 'x'), edit('a.txt', 'same', 'x')]
      const [, none, several] = await withTool(trial, 'edit_file', [], calls)
      wantError(none, 'old_str is not in the file')
      wantError(several, 'old_str is in the file twice')
      wantFile(trial, 'a.txt', text)
    },
  },

  's2.3': {
    async 'bash returns both streams, and says how a command failed'(trial) {
      const [out, err, code] = [secret('out'), secret('err'), `${randomInt(100, 125)}`]
      for (const [name, text] of Object.entries({ out, err, code })) trial.write(name, text)
      const calls = [
        bash('cat out; cat err >&2'),
        bash('cat out; exit $(cat code)'),
        bash('[[ a == a ]]'),
        bash('echo "key: $ANTHROPIC_API_KEY"'),
      ]
      const [both, failed, silent, key] = await withTool(
        trial,
        'bash',
        ['command', 'timeout_ms'],
        calls,
      )
      wantOk(both, out, err)
      wantError(failed, `the command exited with ${code}`, out, code)
      wantOk(silent)
      wantNoText(key, trial.key, 'which is the API key')
    },
    async 'a timeout kills the command and its children'(trial) {
      const slow = call('bash', { command: 'sleep 60; echo late', timeout_ms: 200 })
      const [result] = await trial.use([slow], {
        ...YOLO,
        whenIdle:
          'The command `sleep 60; echo late` had a timeout_ms of 200, and the program went on waiting. It should kill the shell, and the sleep that the shell started.',
      })
      wantError(result, 'the command timed out')
      wantTool(trial.runs[0].requests[0], 'bash', ['timeout_ms'])
    },
    async 'a command has no input to wait for'(trial) {
      const script = [call('bash', { command: 'cat', timeout_ms: 3000 }), 'Done.']
      const [result] = (await trial.chat(['Run cat.'], script, { ...YOLO, holdInput: true }))
        .results
      want(
        !result.isError,
        `The command \`cat\` failed with ${quoted(result.text)}. Its stdin should be empty, so that it ends at once.`,
      )
    },
    async 'long output is truncated in the middle'(trial) {
      const [head, tail] = [secret('head'), secret('tail')]
      trial.write('long.txt', `${head}\n${'A line of noise.\n'.repeat(100_000)}${tail}\n`)
      const [result] = await trial.use([bash('cat long.txt')])
      want(
        result.text.length <= MAX_RESULT_CHARS,
        `The result has ${result.text.length} characters. It should have at most ${MAX_RESULT_CHARS}.`,
      )
      wantOk(result, head, tail)
    },
  },

  's2.4': {
    async 'grep_search gives path, line number and text'(trial) {
      const word = secret()
      trial.write('.gitignore', 'build/\n')
      trial.write('src/a.ts', `${'\n'.repeat(316)}call(${word}, 12) --force\n`)
      trial.write('docs/b.md', `${word}\n`)
      trial.write('build/made.js', word)
      const inputs = [
        { pattern: `${word.slice(0, -2)}[0-9a-f]{2}` },
        { pattern: word, path: 'docs' },
        { pattern: '--force' },
        { pattern: 'absent' },
        { pattern: '(' },
      ]
      const calls = inputs.map((input) => call('grep_search', input))
      const [all, narrow, dashed, none, invalid] = await withTool(
        trial,
        'grep_search',
        ['pattern', 'path'],
        calls,
      )
      wantOk(all, 'src/a.ts', '317', `call(${word}, 12)`, 'docs/b.md')
      wantNoText(all, 'made.js', 'which .gitignore excludes')
      wantOk(narrow, 'b.md')
      wantNoText(narrow, 'a.ts', 'which is outside the path to search')
      wantOk(dashed, 'src/a.ts')
      wantOk(none)
      wantError(invalid, 'the pattern is not a valid regular expression')
    },
    async 'find_files gives the paths that match a glob'(trial) {
      const [top, deep, other, made] = ['top', 'deep', 'other', 'made'].map((label) =>
        secret(label),
      )
      trial.write('.gitignore', 'build/\n')
      for (const path of [`${top}.ts`, `src/a/${deep}.ts`, `src/${other}.md`, `build/${made}.ts`])
        trial.write(path, 'x\n')
      const calls = ['*.ts', 'src/**/*.ts', '*.absent', '*'].map((pattern) =>
        call('find_files', { pattern }),
      )
      const [all, below, none, everything] = await withTool(trial, 'find_files', ['pattern'], calls)
      wantOk(all, `${top}.ts`, `src/a/${deep}.ts`)
      wantNoText(all, other, 'which does not match')
      wantNoText(all, made, 'which .gitignore excludes')
      wantOk(below, `src/a/${deep}.ts`)
      wantNoText(below, top, 'which does not match')
      wantOk(everything, other)
      wantNoText(everything, made, 'which .gitignore excludes')
      wantOk(none)
    },
  },

  's2.5': {
    async 'every tool works in the folder that --cwd names'(trial) {
      const [word, name] = [secret(), `${secret('file')}.txt`]
      trial.write(`the app/${name}`, `${word}\n`)
      trial.write('elsewhere/', '')
      const calls = [
        read(name),
        bash(`cat ${name}`),
        call('grep_search', { pattern: 'secret_' }),
        call('find_files', { pattern: '*.txt' }),
        edit(name, word, 'edited'),
        write('new.txt', word),
      ]
      const results = await trial.use(calls, {
        cwd: 'elsewhere',
        args: [...YOLO.args, '--cwd', '../the app'],
      })
      for (const [at, text] of [word, word, word, name].entries()) wantOk(results[at], text)
      wantFile(trial, `the app/${name}`, 'edited\n')
      wantFile(trial, 'the app/new.txt', word)
    },
  },
}
