// Grades each folder that it is given with this copy's tests, and prints a CSV with a row for each.
// It runs the students' code. See docs/teaching.md.

import { spawnSync } from 'node:child_process'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'

const WB = join(import.meta.dirname, '..', '..', 'wb')

const { values, positionals: folders } = parseArgs({
  options: {
    electives: { type: 'boolean' },
    scratch: { type: 'boolean' },
    cmd: { type: 'string' },
  },
  allowPositionals: true,
})
const track = [
  ...(values.scratch || values.cmd ? ['scratch'] : []),
  ...(values.cmd ? [`--cmd=${values.cmd}`] : []),
]
const scope = values.electives ? ['electives'] : [...track, '--all']
if (values.electives && track.length > 0) {
  console.error('--electives and --scratch or --cmd name different tracks. Give one of them.')
  process.exit(2)
}
if (folders.length === 0) {
  console.error('Name one folder for each student: node workbook/teaching/marks.js ../class/*')
  process.exit(2)
}

const rows = folders.map(markOf)
const columns = [...new Set(rows.flatMap(Object.keys))]
console.log(columns.join(','))
for (const row of rows) console.log(columns.map((column) => cell(row[column])).join(','))

/** @param {string} folder */
function markOf(folder) {
  const student = basename(resolve(folder))
  console.error(`Grading ${JSON.stringify(student)}`)
  const args = [WB, 'check', ...scope, '--json', `--dir=${folder}`]
  const run = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 28 })
  if (!run.stdout)
    return { student, problem: run.stderr.split('\n')[0] || 'The grader was stopped.' }

  const { workbook, totals, milestones } = JSON.parse(run.stdout)
  const tasks = milestones.flatMap((milestone) => milestone.tasks)
  return {
    student,
    problem: '',
    workbook,
    tasks_passed: totals.tasks.passed,
    tasks_total: totals.tasks.total,
    field_passed: totals.field.passed,
    ...Object.fromEntries(tasks.map(({ id, status }) => [id, status])),
  }
}

/** A spreadsheet would run a name such as `=1+1` as a formula. */
function cell(value = '') {
  const text = String(value).replace(/^[=+\-@\t\r]/, "'$&")
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
