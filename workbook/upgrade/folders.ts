// Reads the folders of an older workbook, and works out what each of its agents becomes.

import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../cli/errors.ts'
import { type Files, readAgent } from '../files.ts'
import { KEPT_STARTERS } from '../starter/pristine.ts'
import type { Changes } from '../work/backups.ts'
import { type Entry, readEntry } from '../work/entries.ts'
import { isCode } from '../work/merge-file.ts'
import { savedLike, textOf } from '../work/saved.ts'
import { GENERATED, type Remark, type Upgraded, upgradeAgent, type Versions } from './agent.ts'

export interface Plan {
  changes: Changes
  moved: Remark[]
  lost: Remark[]
}

export type Entries = Map<string, Exclude<Entry, Buffer>>

/** Hidden files and links too. `skip` is asked about each path, a folder's included. */
export function readEntries(folder: string, skip = isInstalled): Entries {
  const entries: Entries = new Map()
  function walk(prefix: string): void {
    for (const item of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      const path = prefix + item.name
      if (skip(path)) continue
      if (item.isDirectory()) walk(`${path}/`)
      const entry = readEntry(join(folder, path))
      if (entry) entries.set(path, entry)
    }
  }
  if (existsSync(folder)) walk('')
  return entries
}

/** These can be made again, and some hold paths that would be wrong in another place. */
export function isInstalled(path: string): boolean {
  return /(^|\/)(node_modules|\.?venv|__pycache__|\.DS_Store)$/.test(path)
}

/** What the copy at `root` gave its learner for this milestone. */
export function baseOf(root: string, folder: string): Files {
  const found = ['solutions', KEPT_STARTERS]
    .map((each) => join(root, each, folder))
    .find(existsSync)
  if (found) return readAgent(found)
  throw new UserError(
    `The older workbook has milestones/${folder}, but neither its solution nor its starter, so your work cannot be told from ours.`,
    'Give the whole of that workbook, with its solutions/ or workbook/ folder.',
  )
}

/** Adds to `plan` every file of the folder `to`, which is relative to the root. */
export function planAgent(
  plan: Plan,
  to: string,
  entries: Entries,
  versions: Omit<Versions, 'mine'>,
  upgraded = upgradeEntries(entries, versions),
): void {
  const { base, fresh } = versions
  const mine = textsOf(entries, base)
  for (const path of base.keys()) plan.changes.set(`${to}/${path}`, undefined)
  for (const [path, text] of fresh) plan.changes.set(`${to}/${path}`, Buffer.from(text))
  for (const [path, entry] of entries) {
    if (mine.has(path) || GENERATED.includes(path)) continue
    plan.changes.set(`${to}/${path}`, entry)
  }
  for (const [path, text] of upgraded.files) {
    const entry = entries.get(upgraded.origins.get(path) ?? path)
    const saved =
      entry && 'bytes' in entry
        ? { ...entry, bytes: savedLike(entry.bytes, text) }
        : Buffer.from(text)
    plan.changes.set(`${to}/${path}`, saved)
  }
  for (const kind of ['moved', 'lost'] as const) {
    plan[kind].push(...upgraded[kind].map(({ path, what }) => ({ path: `${to}/${path}`, what })))
  }
}

export function upgradeEntries(entries: Entries, versions: Omit<Versions, 'mine'>): Upgraded {
  return upgradeAgent({ ...versions, mine: textsOf(entries, versions.base) })
}

/** Code and given files are merged. Anything else of the learner's goes byte for byte. */
function textsOf(entries: Entries, base: Files): Files {
  return new Map(
    [...entries].flatMap(([path, entry]) =>
      'bytes' in entry && (isCode(path) || base.has(path))
        ? [[path, textOf(entry.bytes)] as const]
        : [],
    ),
  )
}
