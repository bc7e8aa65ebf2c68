// `./wb next`: the learner's code reaches the next milestone, or they are told why not.

import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mergeFile, syntaxFault } from '../work/merge-file.ts'
import { writeTask } from './cli.ts'
import { smallWorkbook } from './learner.ts'

const HELPER = 'function shout(text: string) {\n  return text.toUpperCase() + EOL\n}\n'
const withHelper = (text: string) =>
  text.replace(/^import/m, "import { EOL } from 'node:os'\nimport").concat(`\n${HELPER}`)

function afterM1() {
  const me = smallWorkbook()
  me.finish('m1')
  me.edit('m1/core/agent.ts', withHelper)
  me.edit('m1/tools/read-file.ts', withHelper)
  return me
}

test('a file that the layer leaves alone goes whole, and one that it edits is merged', async () => {
  const me = afterM1()
  const picture = Buffer.from([0x89, 0xff, 0x0d, 0x0a, 0x00])
  me.write('m1/notes/loop.png', picture)

  const { code, stdout } = await me.wb('next')

  expect(code).toBe(0)
  expect(stdout).toMatch(/^next · m1-loop → m2-tools/)
  expect(stdout).not.toContain('Left in')
  expect(me.read('m2/core/agent.ts')).toBe(
    me.read('m1/core/agent.ts').replace(/import \{ todo.*\n/, ''),
  )
  for (const piece of [
    '// my m1.3',
    HELPER,
    "import { EOL } from 'node:os'",
    'ctx.readFileState.record',
  ]) {
    expect(me.read('m2/tools/read-file.ts')).toContain(piece)
  }
  expect(readFileSync(me.path('m2/notes/loop.png'))).toEqual(picture)
})

test('it says which tasks the next layer retires', async () => {
  const me = smallWorkbook()
  me.finish('m0')
  const turn = me.read('m1/core/turn.ts')
  expect((await me.wb('next')).stdout).toContain('core/turn.ts: m1 replaces m0.2 and m0.3')
  expect(me.read('m1/core/turn.ts')).toBe(turn)
  expect(me.read('m1/core/request.ts')).toContain('// my m0.1')
})

test('an unfinished milestone is carried only when it is named, and its blanks stay behind', async () => {
  const me = smallWorkbook()
  writeTask(me.root, 'm1.1', (code) => `// mine\n${code}`)
  const refused = await me.wb('next')
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('./wb next m1') })

  expect((await me.wb('next m1')).stdout).toContain('the reference: m1.2, m1.3, m1.4')
  expect(me.read('m2/core/agent.ts')).toContain('// mine')
  expect(me.read('m2/core/agent.ts')).not.toContain('todo')
})

test('onto a milestone already begun, the work in both is kept', async () => {
  const me = afterM1()
  writeTask(me.root, 'm2.1', (code) => `// begun\n${code}`)
  me.edit('m2/tools/read-file.ts', (text) => `// a note made in m2\n${text}`)
  me.edit('m2/core/calls.ts', (text) => text.replace(/#region m1.2.*\n/, '$&// changed in m2\n'))
  const before = me.snapshot()

  const { stdout } = await me.wb('next')

  expect(me.read('m2/tools/write-file.ts')).toContain('// begun')
  expect(me.read('m2/tools/read-file.ts')).toMatch(/a note made in m2[\s\S]*my m1.3[\s\S]*shout/)
  expect(me.read('m2/core/calls.ts')).toContain('// changed in m2')
  expect(stdout).toMatch(/core\/calls.ts: your code for m1.2 .* changed it in m2 too/)
  await me.wb('restore')
  expect(me.snapshot()).toEqual(before)
})

test('a second next moves only what is new, and a reset in between starts it afresh', async () => {
  const me = afterM1()
  await me.wb('next')
  expect((await me.wb('next')).stdout).toContain('nothing new')

  me.edit('m1/tools/read-file.ts', (text) => text.replace('// my m1.3', '// second thoughts'))
  me.edit('m2/tools/read-file.ts', (text) => `// in m2\n${text}`)
  expect((await me.wb('next')).stdout).not.toContain('Left in')
  expect(me.read('m2/tools/read-file.ts')).toMatch(/in m2[\s\S]*second thoughts/)

  expect((await me.wb('reset m2')).stderr).toContain('./wb next m1')
  me.edit('m2/tools/read-file.ts', (text) => `// again\n${text}`)
  await me.wb('next')
  expect(me.read('m2/tools/read-file.ts')).toMatch(/again[\s\S]*second thoughts/)
})

test('with its record damaged, a second next doubles nothing', async () => {
  const me = afterM1()
  await me.wb('next')
  me.edit('m2/tools/read-file.ts', (text) => `// in m2\n${text}`)
  const before = me.snapshot()
  me.write('../.workbook/carried/m2.json', '{"version":1,"fil')
  expect((await me.wb('next')).stdout).not.toContain('Left in')
  expect(me.snapshot()).toEqual(before)
})

const reformat = (text: string) =>
  text
    .replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2))
    .replace(/^(import .*|\t*(?:const|return) .*[)\w])$/gm, '$1;')
    .replace(/from '(.*)'/g, 'from "$1"')
    .replace(/^import \{ (\w+), (\w+) \}/m, 'import {\n\t$1,\n\t$2,\n}')

test.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['CR alone', (text: string) => text.replaceAll('\n', '\r')],
  ['a byte order mark', (text: string) => `\uFEFF${text}`],
  ['no last line end', (text: string) => text.trimEnd()],
  ['another formatter', reformat],
  ['markers in odd case', (text: string) => text.replace(/\/\/ #region m/g, '//#Region  M')],
])('files saved with %s are carried, and restored to the byte', async (_name, save) => {
  const me = afterM1()
  for (const file of ['m1/tools/read-file.ts', 'm1/core/agent.ts', 'm2/tools/read-file.ts']) {
    me.edit(file, save)
  }
  const before = me.snapshot()

  const { code, stdout } = await me.wb('next')

  expect([code, stdout.includes('Left in')]).toEqual([0, false])
  const merged = me.read('m2/tools/read-file.ts')
  for (const piece of ['// my m1.3', 'function shout', 'node:os', 'ctx.readFileState.record']) {
    expect(merged).toContain(piece)
  }
  expect(syntaxFault('a.ts', merged)).toBeUndefined()
  expect(/\r\n/.test(merged) && /[^\r]\n/.test(merged), 'mixed line ends').toBe(false)
  await me.wb('restore')
  expect(me.snapshot()).toEqual(before)
})

test.each([
  ['an opening marker', /.*#region m1.1.*\n/, 'has lost the line "// #region m1.1 loop"'],
  ['a closing marker', /.*#endregion\n/, 'nothing closes it'],
  ['a brace', /\}\n$/, 'milestones/m1-loop/core/agent.ts:'],
])('with %s deleted, it says so and changes nothing', async (_name, pattern, message) => {
  const me = afterM1()
  me.edit('m1/core/agent.ts', (text) => text.replace(pattern, ''))
  const before = me.snapshot()
  const { code, stderr } = await me.wb('next')
  expect(code).toBe(2)
  expect(stderr).toContain(message)
  expect(me.snapshot()).toEqual(before)
})

test('a file deleted from either milestone comes from the starter', async () => {
  const me = afterM1()
  rmSync(me.path('m1/app.ts'))
  rmSync(me.path('m2'), { recursive: true })
  expect((await me.wb('next')).stdout).toContain('app.ts: it is missing from m1')
  const app = readFileSync(join(me.root, 'solutions/m2-tools/app.ts'), 'utf8')
  expect(me.read('m2/app.ts')).toBe(app)
  expect(me.read('m2/core/agent.ts')).toContain('// my m1.1')
})

test("a file of the learner's never replaces one that the layer brings", async () => {
  const me = afterM1()
  me.write('m1/tools/bash.ts', 'export const mine = 1\n')
  expect((await me.wb('next')).stdout).toContain('tools/bash.ts: m2 brings a file of that name')
  expect(me.read('m2/tools/bash.ts')).toContain('#region m2.2')
})

const BASE = "import { a } from './x.ts'\n\nconst one = 1\nconst two = 2\n"

test('both sides may add to one import, and edit neighbouring lines', () => {
  const mine = BASE.replace('{ a }', '{ a, b as c, type D, e }').replace('= 1', '= 11')
  const theirs = BASE.replace('{ a }', '{ a, e }').replace('= 2', '= 22')
  expect(mergeFile('f.ts', BASE, mine, theirs)).toEqual({
    text:
      "import { a, e } from './x.ts'\nimport { b as c } from './x.ts'\n" +
      "import type { D } from './x.ts'\n\nconst one = 11\nconst two = 22\n",
    lost: [],
  })
})

test('edits that collide, or that do not parse together, are named and left out', () => {
  const theirs = `${BASE.replace('= 1', '= 100')}const three = 3\n`
  expect(mergeFile('f.ts', BASE, BASE.replace('= 1', '= 11'), theirs)).toEqual({
    text: theirs,
    lost: ['your edit at `const one = 11`'],
  })
  expect(mergeFile('f.ts', BASE, `${BASE}const three = 'drei'\n`, theirs)).toEqual({
    text: theirs,
    lost: ['your edits outside the regions'],
  })
})
