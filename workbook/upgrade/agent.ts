// Moves a learner's work on one agent from an older version of its given code to the newest.

import { UserError } from '../cli/errors.ts'
import { byFile } from '../course/index.ts'
import type { Milestone } from '../course/types.ts'
import type { Files } from '../files.ts'
import { parseRegions, type Region, replaceRegions } from '../regions.ts'
import { importsOf, withImportLines, withoutImports } from '../work/imports.ts'
import {
  bodiesOf,
  emptied,
  frameOf,
  isCode,
  markersOf,
  syntaxFault,
  withoutUnusedTodo,
} from '../work/merge-file.ts'
import { describeEdit, type Edit, editsOf, mergeLines } from '../work/merge-lines.ts'
import { unformatted } from '../work/saved.ts'
import { Exports, mendImports, redirectedImports, withoutImportsOf } from './imports.ts'
import { namesIn, undeclaredIn } from './names.ts'
import { relocate } from './relocate.ts'
import { renamedLocal } from './renames.ts'
import { supply, type Version } from './supply.ts'

/** Whatever a learner's folder holds under these names, ours replaces it. */
export const GENERATED = ['README.md', 'todo.ts']
/** A file that keeps less than this share of its lines has moved. */
const MOVED_BELOW = 0.2

export interface Versions {
  /** What the learner began from. It may have the reference's code in place of each blank. */
  base: Files
  mine: Files
  fresh: Files
  /** The tasks that are blank in `fresh`. */
  tasks: Milestone['tasks']
}

export interface Upgraded {
  /** Only the files that hold something of the learner's. The rest are as in `fresh`. */
  files: Files
  /** For each of those, the path of the learner's file that it chiefly came from. */
  origins: Map<string, string>
  /** What is kept, but somewhere else. */
  moved: Remark[]
  lost: Remark[]
}

export interface Remark {
  path: string
  what: string
}

export function upgradeAgent(versions: Versions): Upgraded {
  const { base, mine, fresh } = versions
  const result: Upgraded = { files: new Map(), origins: new Map(), moved: [], lost: [] }
  const successors = new Map([...base.keys()].flatMap((path) => successorOf(path, versions)))
  const strays: Stray[] = []

  for (const [path, text] of mine) {
    if (GENERATED.includes(path) || text === base.get(path) || text === fresh.get(path)) continue
    if (base.has(path)) {
      strays.push(...mergeGiven(path, successors.get(path) ?? path, versions, result))
      continue
    }
    const free = fresh.has(path) ? path.replace(/(\.\w+)?$/, '.mine$1') : path
    if (free !== path) {
      successors.set(path, free)
      result.moved.push({
        path,
        what: `your file is now ${free}, as the agent has one of that name`,
      })
    }
    result.files.set(free, text)
    result.origins.set(free, path)
  }
  for (const stray of strays) place(stray, versions, result)

  const exports = new Exports(new Map([...fresh, ...result.files]))
  for (const [path, text] of result.files) {
    if (!isCode(path) || syntaxFault(path, text)) continue
    const mended = mendImports(path, text, exports, successors)
    result.files.set(path, mended.text)
    for (const each of mended.broken)
      result.lost.push({ path, what: `the import of ${each}, which is gone` })
  }
  return result
}

/** The new file that has most of this one's lines, if this one no longer does. */
function successorOf(path: string, { base, fresh }: Versions): [string, string][] {
  const linesOf = (text = '') =>
    new Set(
      text
        .split('\n')
        .filter((line) => /\w/.test(line) && !/^import /.test(line))
        .map(unformatted),
    )
  const old = [...linesOf(base.get(path))]
  const shareIn = (other: string): number => {
    const lines = linesOf(fresh.get(other))
    return old.filter((line) => lines.has(line)).length / old.length
  }
  if (!(shareIn(path) < MOVED_BELOW)) return []
  const [best] = [...fresh.keys()]
    .filter((other) => !base.has(other))
    .sort((a, b) => shareIn(b) - shareIn(a))
  return best && shareIn(best) > 1 - 2 * MOVED_BELOW ? [[path, best]] : []
}

/** An edit that found no place in its own file. */
interface Stray {
  edit: Edit
  /** The text that its line numbers are of. */
  base: string
  origin: Version
  /** The path of its own file, now. */
  home: string
}

function mergeGiven(path: string, home: string, versions: Versions, result: Upgraded): Stray[] {
  const [old, text] = [versions.base, versions.mine].map((files) => files.get(path) ?? '')
  const fresh = versions.fresh.get(home)
  const keep = (merged: string): void => {
    if (merged === fresh) return
    result.files.set(home, merged)
    result.origins.set(home, path)
  }
  const fault = faultOf(path, text, old)
  if (fault || fresh === undefined) {
    keep(text)
    if (fault)
      result.lost.push({
        path,
        what: `the newer given code, because your file is kept as it is: ${fault}`,
      })
    if (fault || !isCode(path)) return []
    result.moved.push({
      path,
      what: 'the agent no longer uses this file, but your edited copy is kept',
    })
    return []
  }
  const filled = (frame: string) =>
    replaceRegions(frame, home, chooser(path, old, text, fresh, versions.tasks))
  if (
    unformatted(frameOf(path, text)) === unformatted(frameOf(path, old)) &&
    filled(fresh) === fresh
  )
    return []
  if (home === path && frameOf(path, old) === frameOf(path, fresh)) {
    keep(filled(text))
    return []
  }

  const origin = { path, text: withNewLocals(path, text) }
  const rest = (whole: string) =>
    isCode(path) ? withoutImports(path, frameOf(path, withNewLocals(path, whole))) : whole
  const { text: frame, dropped } = mergeLines(rest(old), rest(text), emptied(home, fresh))
  const given = new Set(
    isCode(path) ? importsOf(path, old).map(({ moduleRequest }) => moduleRequest.value) : [],
  )
  const forEffect = isCode(path)
    ? importsOf(path, text).filter(
        ({ entries, moduleRequest }) => entries.length === 0 && !given.has(moduleRequest.value),
      )
    : []
  const redirected = isCode(path) ? redirectedImports(path, old, text) : []
  for (const name of redirected.filter((each) => !namesIn(home, fresh).declared.has(each))) {
    result.lost.push({
      path,
      what: `your import of ${name} from another file, as ${home} no longer uses it`,
    })
  }
  const completed = (body: string): string | undefined => {
    if (syntaxFault(home, body)) return undefined
    if (!isCode(home)) return body
    const supplied = supply(
      { path: home, text: withoutImportsOf(redirected, home, withNewLocals(path, body)) },
      origin,
    )
    if (supplied.missing.length > 0 || syntaxFault(home, supplied.text)) return undefined
    return withoutUnusedTodo(
      withImportLines(
        home,
        supplied.text,
        forEffect.map(({ start, end }) => text.slice(start, end)),
      ),
    )
  }

  const merged = markersOf(frame) === markersOf(fresh) ? completed(filled(frame)) : undefined
  keep(merged ?? completed(filled(fresh)) ?? filled(fresh))
  // If the edits do not fit together, each is tried alone.
  const left =
    merged === undefined ? editsOf(rest(old).split('\n'), rest(text).split('\n')) : dropped
  const isReal = ({ start, end, lines }: Edit) =>
    unformatted(lines.join('')) !== unformatted(rest(old).split('\n').slice(start, end).join(''))
  return left.filter(isReal).map((edit) => ({ edit, base: rest(old), origin, home }))
}

/** A region is the learner's if they have written it, or changed the reference's code for it. */
function chooser(path: string, old: string, mine: string, fresh: string, tasks: Versions['tasks']) {
  const [was, own, given] = [old, mine, fresh].map((text) => bodiesOf(path, text))
  const codeOf = (body: string) => unformatted(body.replace(/^\s*\/\/.*/gm, ''))
  return ({ key, task, name }: Region): string | undefined => {
    const body = own.get(key)
    if (body === undefined) return given.get(key)
    const blank = tasks.flatMap(byFile).find(({ id, blanks }) => id === task && name in blanks)
      ?.blanks[name]
    const isUntouched = blank
      ? codeOf(withoutBlankType(body)) === codeOf(withoutBlankType(blank.code))
      : unformatted(body) === unformatted(was.get(key) ?? '')
    return isUntouched ? given.get(key) : body
  }
}

/** A blank is the same blank whatever type it names. */
const withoutBlankType = (code: string): string => code.replace(/\btodo<.*>\(/g, 'todo(')

function faultOf(path: string, text: string, old: string): string | undefined {
  try {
    const keys = parseRegions(text, path).map(({ key }) => key)
    const gone = parseRegions(old, path).find(({ key }) => !keys.includes(key))
    const syntax = syntaxFault(path, text)
    return gone
      ? `it has lost the marker of ${gone.key}`
      : syntax && `it does not parse, at line ${syntax}`
  } catch (error) {
    if (error instanceof UserError) return error.message
    throw error
  }
}

function withNewLocals(path: string, text: string): string {
  if (!isCode(path)) return text
  const uses = namesIn(path, text).uses.sort((a, b) => b.start - a.start)
  return uses.reduce((result, { name, start }) => {
    const renamed = renamedLocal(path, name)
    return renamed ? result.slice(0, start) + renamed + result.slice(start + name.length) : result
  }, text)
}

/** Looks in the edit's own file, and in each that is new. */
function place(
  { edit, base, origin, home }: Stray,
  { base: before, fresh }: Versions,
  result: Upgraded,
): void {
  const textOf = (path: string): string => result.files.get(path) ?? fresh.get(path) ?? ''
  const paths = [
    home,
    ...[...fresh.keys()].filter((path) => !before.has(path) && isCode(path) && path !== home),
  ]
  const found = relocate(
    edit,
    base.split('\n'),
    new Map(paths.map((path) => [path, textOf(path).split('\n')])),
  )
  if (found) {
    const {
      path,
      edit: { start, end, lines },
    } = found
    const text = textOf(path)
      .split('\n')
      .toSpliced(start, end - start, ...lines)
      .join('\n')
    const supplied = syntaxFault(path, text)
      ? undefined
      : isCode(path)
        ? supply({ path, text }, origin)
        : { text, copied: [], missing: [] }
    if (supplied?.missing.length === 0 && !syntaxFault(path, supplied.text)) {
      result.files.set(path, supplied.text)
      if (!result.origins.has(path)) result.origins.set(path, origin.path)
      if (path === home) return
      result.moved.push({
        path: origin.path,
        what: `${describeEdit(edit, base)} is now in ${path}`,
      })
      for (const code of supplied.copied) dropIfUnused(home, code, result)
      return
    }
  }
  result.lost.push({
    path: origin.path,
    what: `${describeEdit(edit, base)}, because that code has changed`,
  })
}

/** A helper that has followed its only user to another file. */
function dropIfUnused(path: string, code: string, { files }: Upgraded): void {
  const text = files.get(path)
  if (!text?.includes(code) || /^export /m.test(code)) return
  const without = text.replace(`${code}\n`, '').replace(/\n{3,}/g, '\n\n')
  if (undeclaredIn(path, without).size <= undeclaredIn(path, text).size) files.set(path, without)
}
