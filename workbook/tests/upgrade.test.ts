// What an upgrade makes of each kind of edit to the first release. slow/upgrade.test.ts has whole journeys.

import { expect, test } from 'vitest'
import { milestoneOf, required, through } from '../course/index.ts'
import { readAgent } from '../files.ts'
import { pristine } from '../starter/pristine.ts'
import { upgradeAgent } from '../upgrade/agent.ts'
import { Exports, mendImports } from '../upgrade/imports.ts'
import { ROOT, runWb } from './cli.ts'
import { releasedFolder } from './released/index.ts'

/** Each edit is a new file's text, or a piece of a file and what to put in its place. */
function upgraded(id: string, edits: Record<string, string | string[]>) {
  const milestone = milestoneOf(id)
  const mine = releasedFolder(`milestones/${milestone.folder}`)
  for (const [path, edit] of Object.entries(edits)) {
    if (typeof edit === 'string') mine.set(path, edit)
    for (let at = 0; Array.isArray(edit) && at < edit.length; at += 2) {
      expect(mine.get(path)).toContain(edit[at])
      mine.set(path, mine.get(path).replace(edit[at], edit[at + 1]))
    }
  }
  const base = releasedFolder(`solutions/${milestone.folder}`)
  const { files, moved, lost } = upgradeAgent({
    base,
    mine,
    fresh: pristine(ROOT, milestone),
    tasks: milestone.tasks,
  })
  const words = (remarks) => remarks.map(({ path, what }) => `${path}: ${what}`)
  return { files: Object.fromEntries(files), moved: words(moved), lost: words(lost) }
}

test.each(required)('an untouched $id becomes the new starter', ({ id }) => {
  expect(upgraded(id, {})).toEqual({ files: {}, moved: [], lost: [] })
})

test.each(required)("whatever a task's file of $id imported is still there", (milestone) => {
  const old = releasedFolder(`solutions/${milestone.folder}`)
  const exports = new Exports(readAgent(`${ROOT}/solutions/${milestone.folder}`))
  for (const { file } of through(milestone).flatMap(({ tasks }) => tasks)) {
    expect(mendImports(file, old.get(file), exports, new Map())).toEqual({
      text: old.get(file),
      broken: [],
    })
  }
})

test('an edit follows its file to a new folder', () => {
  const { files, lost } = upgraded('m3', { 'tools/text.ts': ['10_000_000', '5_000'] })
  expect([Object.keys(files), lost]).toEqual([['lib/text.ts'], []])
  expect(files['lib/text.ts']).toContain('MAX_FILE_BYTES = 5_000')
})

test("imports of moved and renamed code are mended in the learner's own files", () => {
  const text = `import { storeOf, realPath } from '../permissions/places.ts'
import { readJson } from '../permissions/json.ts'
import { gone } from '../hooks/dialect.ts'\n`
  const { files, lost } = upgraded('m9', { 'tools/mine.ts': text })
  expect(files['tools/mine.ts']).toContain(
    "import { projectDataDir as storeOf } from '../lib/folders.ts'",
  )
  expect(files['tools/mine.ts']).toContain("import { readJson } from '../lib/json.ts'")
  expect(lost).toEqual([expect.stringContaining('gone from ../hooks/dialect.ts')])
})

const TOOL =
  "import { z } from 'zod'\nconst NAME = 'mine'\nconst mine = { name: NAME, schema: z.object({}) }\n"

test.each([
  ['m1', 'listDirectoryTool]', 'listDirectoryTool, mine]'],
  ['m2', '= BUILT_IN_TOOLS', '= [...BUILT_IN_TOOLS, mine]'],
  ['m3', 'BUILT_IN_TOOLS.map', '[...BUILT_IN_TOOLS, mine].map'],
  ['m6', 'task].map', 'task, mine].map'],
  ['m7', 'todoWriteTool(plan))]', 'todoWriteTool(plan)), wrap(mine)]'],
  ['m9', 'task, ...', 'task, mine, ...'],
  ['m9', '...extensions.tools]', '...extensions.tools, mine]'],
  ['m9', '    const setup =', '    tools.push(wrap(mine))\n    const setup ='],
])("a tool that is written in %s's app.ts moves with its wiring: %s", (id, from, to) => {
  const { files, lost } = upgraded(id, { 'app.ts': [from, to, '\nexport ', `${TOOL}\nexport `] })
  expect(lost).toEqual([])
  expect(files['chat.ts']).toMatch(/from 'zod'.*const NAME.*const mine.*tools.*\bmine\b/s)
  expect(files['chat.ts']).not.toMatch(/\bwrap\(/)
  expect(files['app.ts'] ?? '').not.toContain('const mine')
})

test('a command of their own stays in the list, and so does a tool that replaces ours', () => {
  const command = "      { name: 'hi', help: 'Hi', run: () => void screen.print(cwd) },\n"
  const { files, lost } = upgraded('m4', {
    'app.ts': ['      costCommand(', `${command}      costCommand(`],
    'tools/built-in.ts': ['./bash.ts', './my-bash.ts'],
    'tools/my-bash.ts': 'export const bashTool = {}\n',
  })
  expect(lost).toEqual([])
  expect(files['app.ts']).toMatch(/name: 'hi'.*\n.*costCommand\(/)
  expect(files['tools/built-in.ts']).toContain("{ bashTool } from './my-bash.ts'")
})

test('an edit that has nowhere to go is listed, and the agent is left whole', () => {
  const { files, lost } = upgraded('m3', {
    'app.ts': ['    const conversation =', '    screen.print(io.home)\n    const conversation ='],
  })
  expect(lost).toEqual([expect.stringContaining('screen.print(io.home)')])
  expect(Object.values(files).join()).not.toContain('io.home)')
})

test('a file that does not parse is kept as it is, and one with a name that we now use makes way', () => {
  const { files, moved, lost } = upgraded('m2', {
    'tools/bash.ts': ['const DEFAULT_', 'const const DEFAULT_'],
    'chat.ts': 'export const greeting = 1\n',
    'tools/mine.ts': "import { greeting } from '../chat.ts'\n",
  })
  expect(files['tools/bash.ts']).toContain('const const')
  expect(lost).toEqual([expect.stringContaining('does not parse')])
  expect(moved).toEqual([expect.stringContaining('chat.mine.ts')])
  expect(files['tools/mine.ts']).toContain('../chat.mine.ts')
})

test('a task that is half written is kept', () => {
  const { files } = upgraded('m1', {
    'core/agent.ts': [
      '  return todo<Stop>',
      '  await ask(conversation, signal, emit)\n  return todo<Stop>',
    ],
  })
  expect(files['core/agent.ts']).toMatch(/import \{ todo \}.*await ask.*return todo/s)
})

test.each([
  ['nowhere', 'There is no folder'],
  ['docs', 'holds no milestones'],
  ['.', 'this workbook itself'],
])('--from %s is refused', async (from, said) => {
  const { code, stderr } = await runWb(ROOT, ['upgrade', '--from', from])
  expect([code, stderr]).toEqual([2, expect.stringContaining(said)])
})
