// `wb` on a full disk names that as the cause, and changes nothing.

import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { smallWorkbook } from './learner.ts'

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>()
  return { ...fs, writeFileSync: vi.fn(fs.writeFileSync), mkdtempSync: vi.fn(fs.mkdtempSync) }
})

test.each([
  ['reset m1', mkdtempSync],
  ['next m1', writeFileSync],
  ['drill no-such-command', writeFileSync],
])('%s says that the disk is full', async (command, failing) => {
  const me = smallWorkbook()
  me.finish('m1')
  await me.wb('reset m1.4')
  const before = me.snapshot()
  onTestFinished(() => void vi.mocked(failing).mockReset())
  vi.mocked(failing).mockImplementation(() => {
    throw Object.assign(new Error('ENOSPC: no space left'), { code: 'ENOSPC', syscall: 'write' })
  })

  const { code, stderr } = await me.wb(command)

  expect([code, stderr]).toEqual([2, expect.stringContaining('The disk is full')])
  expect(stderr).not.toMatch(/permissions|writable/)
  expect(me.snapshot()).toEqual(before)
  expect(readdirSync(join(me.root, '.workbook/backups'))).toEqual(['b1'])
})
