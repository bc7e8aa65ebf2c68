// Brings along what an older workbook kept in .workbook/.

import { createHash } from 'node:crypto'
import { cpSync, existsSync, realpathSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { bugs } from '../bugs/index.ts'
import { milestoneOf, milestones } from '../course/index.ts'
import { type Files, readAgent, readText, writeAtomic } from '../files.ts'
import { pristine } from '../starter/pristine.ts'
import { BACKUPS, backupIds, readBackup } from '../work/backups.ts'
import { carriedPath, carriedRecord, readCarried } from '../work/carried.ts'
import { upgradeAgent } from './agent.ts'
import { baseOf, type Plan, planAgent, readEntries, upgradeEntries } from './folders.ts'
import type { Older } from './plan.ts'

const NOT_COPIED = ['cache', 'site', 'backups']
const KEPT_PROJECTS = ['scratch', 'scratch/extras', 'scratch/extras-s9']

/** Every record as it is, but for the paths of the old workbook in the kept homes. */
export function planRecords(plan: Plan, root: string, from: string): void {
  const [before, after] = [from, root].map((each) => join(realpathSync(each), '.workbook'))
  const projects = KEPT_PROJECTS.map((each) =>
    [before, after].map((state) => hashOf(join(state, each, 'project'))),
  )
  for (const [path, entry] of readEntries(before, (name) => NOT_COPIED.includes(name))) {
    // The agent files its sessions under a hash of the project's path.
    const moved = projects.reduce(
      (result, [old, now]) => result.replace(`project-${old}`, `project-${now}`),
      path,
    )
    const namesPaths = 'bytes' in entry && /(^|\/)(trusted|\.mcp)\.json$/.test(path)
    const bytes =
      namesPaths &&
      Buffer.from(entry.bytes.toString().replaceAll(realpathSync(from), () => realpathSync(root)))
    plan.changes.set(`.workbook/${moved}`, bytes ? { ...entry, bytes } : entry)
  }
}

const hashOf = (path: string): string =>
  createHash('sha256').update(path).digest('hex').slice(0, 12)

/** A drill and a record of `next` each hold an agent's code, and so are upgraded as one is. */
export function planStoredCode(plan: Plan, root: string, { state, given }: Older): void {
  for (const milestone of milestones) {
    const mine = readCarried(state, milestone)
    if (mine.size === 0) continue
    const versions = {
      base: baseOf(given, milestone.folder),
      fresh: pristine(root, milestone),
      tasks: milestone.tasks,
    }
    if (isUpgraded(mine, versions)) continue
    plan.changes.set(
      carriedPath(milestone),
      carriedRecord(upgradeAgent({ ...versions, mine }).files),
    )
  }
  for (const { id, milestone } of bugs) {
    const path = `.workbook/drills/${id}`
    if (!existsSync(join(state, path))) continue
    const { folder } = milestoneOf(milestone)
    const versions = {
      base: baseOf(given, folder),
      fresh: readAgent(join(root, 'solutions', folder)),
      tasks: [],
    }
    if (isUpgraded(readAgent(join(state, path)), versions)) continue
    const entries = readEntries(join(state, path))
    const upgraded = upgradeEntries(entries, versions)
    // What would be lost may be the bug, or its fix. The older agent is whole, and still runs.
    if (upgraded.lost.length === 0) planAgent(plan, path, entries, versions, upgraded)
  }
}

/** After a pull these are upgraded where they lie, and the command may be run twice. */
function isUpgraded(mine: Files, { base, fresh }: { base: Files; fresh: Files }): boolean {
  const linesOnlyIn = (files: Files, other: Files): number =>
    [...mine].flatMap(([path, text]) =>
      text
        .split('\n')
        .filter((line) => files.get(path)?.includes(line) && !other.get(path)?.includes(line)),
    ).length
  return linesOnlyIn(fresh, base) > linesOnlyIn(base, fresh)
}

/** They keep their names where they can, and follow any that this workbook has already. */
export function copyBackups(root: string, from: string): void {
  const timeOf = (where: string, id: string) => readBackup(where, id)?.time
  const names = new Map<string, string>()
  for (const id of backupIds(from).reverse()) {
    const present = backupIds(root)
    const twin = present.find((each) => timeOf(root, each) === timeOf(from, id))
    const name =
      twin ?? `b${Math.max(Number(id.slice(1)), Number(present.at(0)?.slice(1) ?? 0) + 1)}`
    names.set(id, name)
    if (twin) continue
    const draft = join(root, BACKUPS, `draft-${process.pid}`)
    cpSync(join(from, BACKUPS, id), draft, { recursive: true })
    const record = readText(join(draft, 'backup.json'))
    const renamed = record?.replace(/(?<="(?:id|undoes)": ")b\d+/g, (old) => names.get(old) ?? old)
    if (renamed) writeAtomic(join(draft, 'backup.json'), renamed)
    renameSync(draft, join(root, BACKUPS, name))
  }
}
