// Works out all that `./wb upgrade` would write.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { milestones } from '../course/index.ts'
import { readAgent } from '../files.ts'
import { pristineFolder } from '../starter/pristine.ts'
import { readEntry } from '../work/entries.ts'
import { isCode, syntaxFault } from '../work/merge-file.ts'
import { savedLike, textOf } from '../work/saved.ts'
import { baseOf, isInstalled, type Plan, planAgent, readEntries } from './folders.ts'
import { Exports, mendImports } from './imports.ts'
import { planRecords, planStoredCode } from './state.ts'

/** Three roots, which are one folder unless git has split them. */
export interface Older {
  /** Holds the learner's milestones/. */
  work: string
  /** Holds the solutions or starters that they began from. */
  given: string
  /** Holds their .workbook/. */
  state: string
}

/** `newest` holds the new solutions or starters. */
export function planMilestones(older: Older, newest: string): Plan {
  const plan: Plan = { changes: new Map(), moved: [], lost: [] }
  for (const milestone of milestones) {
    const { folder, tasks } = milestone
    const to = `milestones/${folder}`
    const entries = readEntries(join(older.work, to))
    // The older workbook has no such agent, so whatever the newer one holds stays.
    if (entries.size === 0 && existsSync(join(newest, to))) continue
    const base = entries.size > 0 ? baseOf(older.given, folder) : new Map()
    planAgent(plan, to, entries, { base, fresh: pristineFolder(newest, milestone), tasks })
  }
  return plan
}

export function planFromCopy(root: string, from: string): Plan {
  const older = { work: from, given: from, state: from }
  const plan = planMilestones(older, root)
  const known = new Set(milestones.map(({ folder }) => folder))
  const skip = (path: string): boolean => {
    if (/(node_modules|venv)$/.test(path))
      plan.lost.push({ path: `milestones/${path}`, what: 'its packages. Install them again' })
    return isInstalled(path)
  }
  // The from-scratch program, and anything else that is wholly the learner's.
  for (const [path, entry] of readEntries(join(from, 'milestones'), skip)) {
    if (!known.has(path.split('/')[0])) plan.changes.set(`milestones/${path}`, entry)
  }
  const settings = readEntry(join(from, '.env'))
  if (settings && !existsSync(join(root, '.env'))) plan.changes.set('.env', settings)
  planRecords(plan, root, from)
  planStoredCode(plan, root, older)
  return plan
}

/** For a workbook that is current but for its imports, as after a pull with no conflict. */
export function planImportsOnly(root: string): Plan {
  const plan: Plan = { changes: new Map(), moved: [], lost: [] }
  for (const { folder } of milestones) {
    const to = `milestones/${folder}`
    const exports = new Exports(readAgent(join(root, to)))
    for (const [path, entry] of readEntries(join(root, to))) {
      if (!('bytes' in entry) || !isCode(path) || syntaxFault(path, textOf(entry.bytes))) continue
      const { text, broken } = mendImports(path, textOf(entry.bytes), exports, new Map())
      plan.changes.set(`${to}/${path}`, savedLike(entry.bytes, text))
      plan.lost.push(
        ...broken.map((each) => ({
          path: `${to}/${path}`,
          what: `the import of ${each}, which is gone`,
        })),
      )
    }
  }
  return plan
}
