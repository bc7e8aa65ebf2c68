// Code that never ends gets a verdict, and leaves no process and no file behind.

import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeTask } from '../cli.ts'
import { gradableWorkbook } from '../learner.ts'
import { launch, stillRunning } from './launch.ts'

const PATIENT = { timeout: 40_000 }

/** m0.1 starts a command in a group of its own, notes who is running, and then does `code`. */
function runaway(code: string) {
  const { root } = gradableWorkbook()
  const notes = join(root, 'pids.json')
  const temporary = join(root, 'tmp')
  mkdirSync(temporary)
  writeTask(
    root,
    'm0.1',
    () => `
      const { spawn } = await import('node:child_process')
      const { writeFileSync } = await import('node:fs')
      const child = spawn('sleep', ['100'], { detached: true, stdio: 'ignore' })
      writeFileSync(${JSON.stringify(notes)}, JSON.stringify([process.pid, process.ppid, child.pid]))
      await new Promise((resolve) => child.once('spawn', resolve))
      ${code}\n`,
  )
  return {
    check: launch(root, ['./wb', 'check', 'm0'], { TMPDIR: temporary }),
    hasBegun: () => existsSync(notes),
    leftBehind: () => [
      ...stillRunning(JSON.parse(readFileSync(notes, 'utf8'))),
      ...readdirSync(temporary).filter((name) => name.startsWith('wb-')),
    ],
  }
}

test.each([
  ['a busy loop', 'while (true) {}', 'without a pause'],
  ['a loop that prints', 'for (let i = 0; ; i++) console.log("round", i)', 'round 9\n'],
  ['a wait for nothing', 'await new Promise(() => {})', 'The agent sent no request'],
  ['a killed process', "process.kill(process.pid, 'SIGKILL')", 'The process died'],
])('%s never finished', { timeout: 120_000 }, async (_, body, reason) => {
  const { check, leftBehind } = runaway(body)

  const { code, stdout } = await check

  expect(code).toBe(1)
  expect(stdout).toContain('m0.1 never finished')
  expect(stdout).toContain(reason)
  expect(leftBehind()).toEqual([])
})

test('killing wb in the middle of a busy loop ends the loop too', async () => {
  const { check, hasBegun, leftBehind } = runaway('while (true) {}')
  await expect.poll(hasBegun, PATIENT).toBe(true)

  check.child.kill('SIGKILL')

  await expect.poll(leftBehind, PATIENT).toEqual([])
})
