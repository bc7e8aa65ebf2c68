// A learner of the first release keeps all that they had, however they upgrade, or if they do not.

import { chmodSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readText, writeAtomic, writeFiles } from '../../files.ts'
import { typeErrors } from '../../grader/compile.ts'
import { copyWorkbook, linkPackages } from '../../starter/copy.ts'
import { readEntries } from '../../upgrade/folders.ts'
import { freshWorkbook, ROOT, runWb, scratchFolder } from '../cli.ts'
import { learnerIn } from '../learner.ts'
import { released, writeState } from '../released/index.ts'
import { typed } from '../running.ts'
import { sh, succeeds } from './shell.ts'

const TOOL = `import { z } from 'zod'
import { storeOf } from '../permissions/places.ts'
import { resolvePath } from './paths.ts'
import { readText } from './text.ts'
import { defineTool } from './tool.ts'

export const shoutTool = defineTool({
  name: 'shout',
  description: 'Read a file aloud.',
  risk: 'read',
  schema: z.object({ path: z.string() }),
  async execute({ path }, ctx) {
    ctx.seen.record(resolvePath(path, ctx))
    return storeOf('x', { cwd: ctx.cwd, home: ctx.kept }) && readText(resolvePath(path, ctx)).toUpperCase()
  },
})
`

const write = (root, texts) => writeFiles(root, new Map(Object.entries(texts)))

function doTheWork(root: string): void {
  write(root, released.learner)
  writeState(root)
  const me = learnerIn(root)
  me.write('m9/tools/shout.ts', TOOL.replaceAll('\n', '\r\n'))
  me.edit(
    'm9/app.ts',
    (text) =>
      `import { shoutTool } from './tools/shout.ts'\n${text.replace('task, ...', 'task, shoutTool, ...')}`,
  )
  me.edit('m9/tools/text.ts', (text) => text.replace('10_000_000', '10_000_001'))
  me.write('m2/try.sh', '#!/bin/sh\n')
  chmodSync(me.path('m2/try.sh'), 0o755)
  symlinkSync('try.sh', me.path('m2/link'))
}

function oldCopy(): string {
  const root = scratchFolder()
  write(root, released.files)
  doTheWork(root)
  return root
}

async function expectAllPassed(root: string, ...flags: string[]) {
  const { stdout } = await runWb(root, ['check', '--all', '--json', ...flags])
  const tasks = JSON.parse(stdout).milestones.flatMap((each) => each.tasks)
  expect(
    tasks.filter(({ status }) => status !== 'passed').map(({ id, message }) => `${id} ${message}`),
  ).toEqual([])
  expect(tasks).toHaveLength(42)
}

async function expectAllThere(root: string) {
  const me = learnerIn(root)
  for (const [path, text] of Object.entries(released.learner)) {
    const own = text
      .split('\n')
      .filter((line) => !released.files[path.replace('milestones', 'solutions')].includes(line))
    const now = readText(join(root, path))
    expect(
      own.filter((line) => !line.startsWith('import ') && !now.includes(line)),
      path,
    ).toEqual([])
    expect(now, path).not.toContain('todo.ts')
  }
  expect(me.read('m9/lib/text.ts')).toContain('10_000_001')
  expect(me.read('m9/tools/shout.ts')).toContain('\r\n')
  expect([statSync(me.path('m2/try.sh')).mode & 0o111, readlinkSync(me.path('m2/link'))]).toEqual([
    0o111,
    'try.sh',
  ])
  expect(await typeErrors(root, join(root, 'milestones'))).toEqual([])
  rmSync(join(root, 'tsconfig.milestones.json'))

  const shouted = await me.wb(['run', 'm9', '--be-the-model', '--', '-p', 'Go.'], {
    stdin: typed('shout AGENT.md', 'Done.'),
  })
  expect(shouted.stdout).toContain('WHOLE CENTS')
  const resumed = await me.wb(['run', 'm9', '--keep', '--', '--continue', '-p', 'what is my name?'])
  expect(resumed.stdout).toContain('Your name is Ada')
  expect((await me.wb('check suddenly-not-json')).stdout).toContain('Not fixed yet')
  expect((await me.wb('hint m1.1')).stdout).toContain('2 of 3')
  expect((await me.wb('restore --list')).stdout).toMatch(
    /b3 .* upgrade\n.*b2 .* next m1\n.*b1 .* reset m0/,
  )
  expect(
    readText(join(root, '.workbook/backups/b1/files/milestones/m0-repl/core/request.ts')),
  ).toContain('A first try')
}

test('work that was not upgraded still gets full marks', async () => {
  await expectAllPassed(ROOT, '--dir', oldCopy())
}, 900_000)

test('upgrade --from, and then upgrade after a pull, bring all of it', async () => {
  const [old, root] = [oldCopy(), freshWorkbook()]
  const [oldBefore, fresh] = [readEntries(old), learnerIn(root).snapshot()]
  const { code, stdout } = await runWb(root, ['upgrade', '--from', old])
  expect([code, stdout]).toEqual([0, expect.not.stringContaining('Could not be kept')])
  expect(readEntries(old)).toEqual(oldBefore)
  await expectAllThere(root)
  await expectAllPassed(root)
  const upgraded = learnerIn(root).snapshot()
  await runWb(root, 'restore')
  expect(learnerIn(root).snapshot()).toEqual(fresh)

  const school = scratchFolder()
  const [upstream, clone] = ['upstream', 'clone'].map((name) => join(school, name))
  writeAtomic(join(school, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n')
  const env = { PATH: process.env.PATH, HOME: school }
  const shell = (cwd, script) => succeeds(cwd, ['bash', '-ec', script], env)
  write(upstream, { ...released.files, '.gitignore': 'node_modules\n.workbook\n' })
  await shell(
    school,
    'cd upstream; git init -qb main; git add -A; git commit -qm Old; git clone -q . ../clone',
  )
  for (const name of ['milestones', 'solutions']) rmSync(join(upstream, name), { recursive: true })
  copyWorkbook(ROOT, upstream)
  await shell(upstream, 'git add -A; git commit -qm New')
  doTheWork(clone)
  await shell(clone, 'git add -A; git commit -qm Mine')
  linkPackages(clone)
  expect((await sh(clone, ['git', 'pull', '--no-rebase', '--no-edit'], env)).stdout).toContain(
    'CONFLICT',
  )

  expect(await shell(clone, './wb upgrade')).not.toContain('Could not be kept')
  expect(await shell(clone, './wb upgrade')).toContain('nothing to change')
  await shell(clone, 'git commit --no-edit; git diff --exit-code origin/main -- . ":!milestones"')
  expect(await shell(clone, 'git status --short')).toBe('')
  // The same bytes get the same grades.
  expect(learnerIn(clone).snapshot()).toEqual(upgraded)
  await expectAllThere(clone)
}, 1_800_000)

test('an upgraded m9 goes whole into the electives, which the older workbook lacked', async () => {
  const me = learnerIn(freshWorkbook())
  await me.wb(['upgrade', '--from', oldCopy()])
  const { stdout } = await me.wb('next')
  expect(stdout).toContain('m9-mcp → electives')
  expect(stdout).not.toContain('Left in')
  expect(me.read('electives/tools/shout.ts')).toBe(me.read('m9/tools/shout.ts'))
  me.finish('electives')
  expect(await typeErrors(me.root, me.path('electives'))).toEqual([])
  const shouted = await me.wb(['run', 'electives', '--be-the-model', '--', '-p', 'Go.'], {
    stdin: typed('shout AGENT.md', 'Done.'),
  })
  expect(shouted.stdout).toContain('WHOLE CENTS')
}, 900_000)
