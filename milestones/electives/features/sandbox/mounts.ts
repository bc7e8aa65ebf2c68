// The places that a confined command must leave alone, as bubblewrap's mounts. A mount needs a path
// that exists and is no link, which is what makes this fiddly.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeAtomic } from '../../lib/atomic-write.ts'
import { realPath } from '../../lib/folders.ts'
import { isInside, resolvePath } from '../../lib/paths.ts'
import { readText } from '../../lib/text.ts'
import { tryOr } from '../../lib/try-or.ts'
import { PROTECTED } from '../../permissions/places.ts'
import { applies } from '../../permissions/rules.ts'
import type { Host } from '../feature.ts'

const NO_SERVERS = '{ "mcpServers": {} }\n'
/** Too large to search before every command. */
const NOT_SEARCHED = ['.git', 'node_modules']

/** Keeps the project and the home folder in sight, read-only, if a new /tmp would cover them. */
export function keptInTmp({ folders: { cwd, home } }: Host): string[] {
  const tops = [cwd, realPath(home)].flatMap((path) => /^\/tmp\/[^/]+/.exec(path) ?? [])
  return [...new Set(tops)].flatMap((top) => ['--ro-bind-try', top, top])
}

/** Make one for the process, and call `mounts` before each command: files come and go. */
export function protectedPlaces(host: Host) {
  const { cwd, home } = host.folders
  if (cwd === '/')
    throw new Error('A sandbox round the whole disk confines nothing. Give --cwd a project.')
  const [settingsDir, serversFile] = [join(cwd, '.agent'), join(cwd, '.mcp.json')]
  const made = new Set<string>()

  /** What does not exist cannot be mounted, and a command could create it. */
  function makePlaceholders(): void {
    for (const path of [settingsDir, serversFile]) {
      if (realPath(path) === path) continue
      throw new Error(`${path} is a link, which a command could replace. Put a copy in its place.`)
    }
    if (mkdirSync(settingsDir, { recursive: true })) made.add(settingsDir)
    // git would list this one, so it is made only where the agent would obey it.
    if (!host.settings.trusted || existsSync(serversFile)) return
    writeAtomic(serversFile, NO_SERVERS)
    made.add(serversFile)
  }

  /** They go after the mount that makes the project writable. */
  function mounts(): string[] {
    makePlaceholders()
    const names = [...PROTECTED, '.agent/settings.json']
    const named = [cwd, home].flatMap((folder) => names.map((name) => join(folder, name)))
    const inProject = (path: string) => path !== cwd && isInside(cwd, path)
    const hidden = denied(host, 'read')
    const readOnly = outermost([...named, ...host.scripts, ...denied(host, 'write')], inProject)
    // A mount point cannot be renamed. Any other folder could be moved aside, and made anew.
    const above = (path: string): string[] =>
      inProject(dirname(path)) ? [...above(dirname(path)), dirname(path)] : []
    const pinned = new Set([...readOnly, ...hidden].flatMap(above))
    return [
      ...[...pinned].flatMap((folder) => ['--bind', folder, folder]),
      ...readOnly.flatMap((path) => ['--ro-bind', path, path]),
      ...hidden.flatMap(hide),
    ]
  }

  /** Removes the placeholders, unless the user has put something in them. */
  function tidy(): void {
    if (made.has(settingsDir)) tryOr(undefined, () => rmdirSync(settingsDir))
    const isOurs = made.has(serversFile) && tryOr('', () => readText(serversFile)) === NO_SERVERS
    if (isOurs) rmSync(serversFile)
  }
  return { mounts, tidy }
}

function hide(path: string): string[] {
  const isFolder = statSync(path).isDirectory()
  return isFolder ? ['--tmpfs', path, '--remount-ro', path] : ['--ro-bind', '/dev/null', path]
}

/** What deny rules cover: anything in the project, and elsewhere a path that a rule spells out. */
function denied({ settings, folders }: Host, kind: 'read' | 'write'): string[] {
  const rules = settings.deny.filter(({ name }) => name === kind)
  if (rules.length === 0) return []
  const isDenied = (target: string) => rules.some((rule) => applies(rule, { kind, target }))
  const search = (folder: string): string[] =>
    tryOr([], () => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
      const path = join(folder, entry.name)
      if (isDenied(path)) return [path]
      return entry.isDirectory() && !NOT_SEARCHED.includes(entry.name) ? search(path) : []
    })
  const spelt = rules.flatMap(({ text }) => /\(\s*(.+?)(?:\/\*\*)?\s*\)\s*$/.exec(text)?.[1] ?? [])
  const paths = spelt.map((path) => resolvePath(path, folders)).filter(isDenied)
  return outermost([...search(folders.cwd), ...paths])
}

/** The real paths of those that exist, without any that lies inside another. */
function outermost(paths: string[], keep = (_: string) => true): string[] {
  const real = new Set(paths.map((path) => realPath(path)).filter(keep))
  const isCovered = (path: string): boolean =>
    path !== '/' && (real.has(dirname(path)) || isCovered(dirname(path)))
  return [...real].filter((path) => existsSync(path) && !isCovered(path))
}
