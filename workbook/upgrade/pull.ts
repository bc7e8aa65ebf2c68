// Settles a `git pull` that stopped on conflicts. Git's own merge of milestones/ is put aside: each
// file exists there many times over, so git may take one milestone's file for another's, renamed.

import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { UserError } from '../cli/errors.ts'
import { milestones } from '../course/index.ts'
import { bytesOf, isSameEntry, readEntry, writeEntry } from '../work/entries.ts'
import type { Plan } from './folders.ts'
import { planMilestones } from './plan.ts'
import { planStoredCode } from './state.ts'

const MARKERS = /^(<{7}|>{7}) /m

/** Undefined if git fails, or is missing. */
function tryGit(
  root: string,
  args: string[],
  more: { env?: object; input?: string } = {},
): string | undefined {
  const env = { ...process.env, ...more.env }
  const { status, stdout } = spawnSync('git', args, {
    cwd: root,
    env,
    input: more.input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  return status === 0 ? stdout : undefined
}

function git(...call: Parameters<typeof tryGit>): string {
  const output = tryGit(...call)
  if (output !== undefined) return output
  throw new UserError(`git ${call[1][0]} failed.`, 'See what git says with: git status')
}

const paths = (root: string, ...args: string[]): string[] =>
  git(root, [args[0], '-z', ...args.slice(1)])
    .split('\0')
    .filter(Boolean)

export const conflictsIn = (root: string): string[] =>
  paths(root, 'diff', '--relative', '--name-only', '--diff-filter=U')

export function isMerging(root: string): boolean {
  const rebase = tryGit(root, ['rev-parse', '--git-path', 'rebase-merge'])?.trim()
  if (rebase && existsSync(resolve(root, rebase))) {
    throw new UserError(
      'Git is in the middle of a rebase, and upgrade settles a merge.',
      'Run: git rebase --abort && git pull --no-rebase --no-edit',
    )
  }
  return tryGit(root, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']) !== undefined
}

/** `temporary` is an empty folder. */
export function planFromPull(root: string, temporary: string): Plan {
  const prefix = git(root, ['rev-parse', '--show-prefix']).trim()
  const commits = {
    work: 'HEAD',
    given: git(root, ['merge-base', 'HEAD', 'MERGE_HEAD']).trim(),
    newest: 'MERGE_HEAD',
  }
  const [work, given, newest] = Object.entries(commits).map(([name, commit]) => {
    const env = { GIT_INDEX_FILE: join(temporary, `${name}.index`) }
    git(root, ['read-tree', commit], { env })
    git(root, ['checkout-index', '--all', `--prefix=${join(temporary, name)}/`], { env })
    return join(temporary, name, prefix)
  })

  const conflicts = conflictsIn(root)
  const uncommitted = paths(
    root,
    'ls-files',
    '--modified',
    '--others',
    '--exclude-standard',
    'milestones',
  )
  for (const path of uncommitted.filter((each) => !conflicts.includes(each))) {
    const entry = readEntry(join(root, path))
    if (entry && !MARKERS.test(bytesOf(entry).toString())) writeEntry(join(work, path), entry)
  }

  const older = { work, given, state: root }
  const plan = planMilestones(older, newest)
  planStoredCode(plan, newest, older)
  // Wherever else git has made something other than the newest, of a file that the learner left alone.
  const differing = paths(root, 'diff', '--relative', '--name-only', '--no-renames', 'MERGE_HEAD')
  const modified = paths(root, 'ls-files', '--modified')
  for (const path of new Set([...conflicts, ...differing])) {
    if (plan.changes.has(path)) continue
    const [mine, old] = [work, given].map((each) => readEntry(join(each, path)))
    const isMergedByGit = conflicts.includes(path) || !modified.includes(path)
    const isOfAgent = milestones.some(({ folder }) => path.startsWith(`milestones/${folder}/`))
    if ((isSameEntry(mine, old) && isMergedByGit) || isOfAgent)
      plan.changes.set(path, readEntry(join(newest, path)))
  }
  return plan
}

/** Tells git that these are settled. */
export function stage(root: string, settled: string[]): void {
  const inGit = settled.filter((path) => !path.startsWith('.workbook/'))
  const ignored = new Set(
    paths(root, 'ls-files', '--others', '--ignored', '--exclude-standard', 'milestones'),
  )
  const input = inGit
    .filter((path) => !ignored.has(path))
    .map((path) => `${path}\0`)
    .join('')
  git(root, ['update-index', '--add', '--remove', '-z', '--stdin'], { input })
}
