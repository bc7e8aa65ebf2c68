// A grade as other programs and people read it: JUnit XML, the CSV of marks, and feedback.

import { expect, test } from 'vitest'
import { gradesAsJson } from '../grader/json.ts'
import { asJUnit } from '../grader/reports.ts'
import { asCsv, asFeedback } from '../teaching/sheets.ts'

const result = (tier, verdict, message = '') => ({ name: 'a "b"', tier, verdict, message })
const tasks = [
  {
    id: 'm0.1',
    verdict: 'passed',
    message: '',
    tests: [result('core', 'passed'), result('field', 'wrong')],
  },
  { id: 'm0.2', verdict: 'wrong', message: 'Lost.', tests: [result('core', 'wrong', '<&\x1b')] },
  { id: 'm0.3', verdict: 'does not compile', message: 'a.ts:1: Expected ")"\n\ncode', tests: [] },
]
const flags = [{ kind: 'patched built-in', file: 'todo.ts', line: 2, message: 'patches JSON' }]
const report = gradesAsJson([{ id: 'm0', tasks }], String, flags)

test('JUnit XML skips a failed field test, and keeps a message as text', () => {
  const xml = asJUnit(report)
  expect(xml).toContain('<testsuite name="m0" tests="4" failures="1" errors="1" skipped="1">')
  expect(xml).toContain('name="[core] a &#34;b&#34;"><failure message="wrong">&#60;&#38;\\u{1b}<')
})

test('the CSV adds reasons and flags after its first columns, and Excel can read it', () => {
  const marks = [
    { student: '=late', problem: 'No work.' },
    { student: 'Zoë', problem: '', report },
  ]
  expect(asCsv(marks).split('\r\n')).toEqual([
    '\ufeffstudent,problem,workbook,tasks_passed,tasks_total,field_passed,m0.1,m0.2,m0.3,errors,flags',
    "'=late,No work.,,,,,,,,,",
    `Zoë,,${report.workbook},1,3,0,passed,failed,error,"m0.3 does not compile: a.ts:1: Expected "")""",todo.ts:2 patches JSON`,
    '',
  ])
})

test('feedback gives each failure, and no flag', () => {
  const text = asFeedback({ student: 'Zoë', problem: '', report })
  expect(text).toContain('m0.2 Keep the history: wrong\n    Fails a core test: a "b"\n    Lost.')
  expect(text).not.toContain('patches')
})
