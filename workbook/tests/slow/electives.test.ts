// The grader on a learner who takes some electives and leaves the rest.

import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { required } from '../../course/index.ts'
import { testFiles } from '../../grader/run-tests.ts'
import { dropFieldTests, freshWorkbook, writeTask } from '../cli.ts'
import { learnerIn } from '../learner.ts'

test('an elective is not started, then wrong until it is wired, then done, whatever the others are', async () => {
  const me = learnerIn(freshWorkbook())
  dropFieldTests(me.root)
  // The `suites` proof runs all the earlier tests on this agent, so these few stand for them.
  for (const unit of required.filter(({ id }) => id !== 'm3')) {
    for (const file of testFiles(me.root, unit)) rmSync(file)
  }
  const blank = await me.wb('check e4')
  expect(blank.stdout).toMatch(/not started.*To do: e4.*docs\/electives\/e4-skills\.md/s)

  const wiring = me.read('electives/electives.ts')
  writeTask(me.root, 'e4')
  const wired = me.read('electives/electives.ts')
  me.write('electives/electives.ts', wiring)
  const unwired = await me.wb('check electives')
  expect(unwired.stdout).toMatch(/e1 .* not started.*e4 .* wrong.*e4 is not switched on/s)

  // e1 is switched on before it is written, and must hold up nothing.
  me.write('electives/electives.ts', wired.replace(/#region e1 wiring\n/, '$&  approvals,\n'))
  const { code, stdout } = await me.wb('check electives --json')
  const [{ tasks, earlier }] = JSON.parse(stdout).milestones
  const begun = tasks.filter(({ status }) => status !== 'todo')
  expect([code, begun]).toMatchObject([1, [{ id: 'e4', status: 'passed' }]])
  expect(earlier.length).toBeGreaterThan(30)
  expect(earlier.filter(({ status }) => status !== 'passed')).toEqual([])
  expect((await me.wb('build')).stdout).toContain('build · electives · your code')
}, 300_000)
