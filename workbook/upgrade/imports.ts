// Points a learner's imports at where the code now is.

import { posix } from 'node:path'
import type { Files } from '../files.ts'
import { importOf, importsOf } from '../work/imports.ts'
import { isCode } from '../work/merge-file.ts'
import { exportsOf } from './names.ts'
import { RENAMED_EXPORTS } from './renames.ts'

export function targetOf(path: string, specifier: string): string {
  return posix.join(posix.dirname(path), specifier)
}

export function specifierFor(path: string, target: string): string {
  return posix.relative(posix.dirname(path), target).replace(/^(?!\.\.\/)/, './')
}

/** What an agent's files export, to look a name up in. */
export class Exports {
  readonly #byFile = new Map<string, ReturnType<typeof exportsOf>>()
  readonly #files: Files

  constructor(files: Files) {
    this.#files = files
    for (const [path, text] of files)
      if (isCode(path)) this.#byFile.set(path, exportsOf(path, text))
  }

  /** The file that an import leads to. tsx also takes `x.js` and a bare `x` for `x.ts`. */
  resolve(target: string): string | undefined {
    const tries = [target, target.replace(/(\.js)?$/, '.ts'), `${target}/index.ts`]
    return tries.find((each) => this.#files.has(each))
  }

  has(target: string, name: string, depth = 0): boolean {
    const path = this.resolve(target)
    const found = path === undefined ? undefined : this.#byFile.get(path)
    if (!path || !found || depth > 10) return false
    return (
      found.all.includes(name) ||
      found.passedOn.some((each) => this.has(targetOf(path, each), name, depth + 1))
    )
  }

  /** The one file that declares it. */
  homeOf(name: string): string | undefined {
    const homes = [...this.#byFile].filter(([, { own }]) => own.includes(name))
    return homes.length === 1 ? homes[0][0] : undefined
  }
}

export interface Mended {
  text: string
  /** The imports that lead nowhere, and could not be mended. */
  broken: string[]
}

/** `moved` gives the new path of each file that is known to have moved whole. */
export function mendImports(
  path: string,
  text: string,
  exports: Exports,
  moved: Map<string, string>,
): Mended {
  const broken: string[] = []
  const mended = importsOf(path, text).reduceRight(
    (result, { moduleRequest, entries, start, end }) => {
      if (!moduleRequest.value.startsWith('.')) return result
      const old = targetOf(path, moduleRequest.value)
      // A given file may have left a re-export behind. A learner's that made way for ours has not.
      const target =
        exports.resolve(old) && !moved.get(old)?.includes('.mine.') ? old : (moved.get(old) ?? old)
      const homes = entries.map(({ importName: { kind, name } }) => {
        if (kind !== 'Name' || !name || exports.has(target, name)) return { home: target, name }
        const now = RENAMED_EXPORTS.get(name) ?? name
        const home = exports.homeOf(now)
        if (!home && isCode(old) && !old.startsWith('..'))
          broken.push(`${name} from ${moduleRequest.value}`)
        return home ? { home, name: now } : { home: old, name }
      })
      const isSameNames = homes.every(({ name }, at) => name === entries[at].importName.name)
      const places = new Set(homes.length > 0 ? homes.map(({ home }) => home) : [target])
      if (isSameNames && places.size === 1) {
        const [home] = places
        if (home === old) return result
        return (
          result.slice(0, moduleRequest.start + 1) +
          specifierFor(path, home) +
          result.slice(moduleRequest.end - 1)
        )
      }
      const lines = entries.map((entry, at) =>
        importOf(entry, specifierFor(path, homes[at].home), homes[at].name),
      )
      return result.slice(0, start) + lines.join('\n') + result.slice(end)
    },
    text,
  )
  return { text: mended, broken }
}

/** The given names that the learner takes from somewhere else, as when they swap in a tool of their own. */
export function redirectedImports(path: string, old: string, mine: string): string[] {
  const [before, after] = [old, mine].map(
    (text) =>
      new Map(
        importsOf(path, text).flatMap(({ entries, moduleRequest }) =>
          entries.map(
            ({ localName, importName }) =>
              [localName.value, `${importName.name} ${moduleRequest.value}`] as const,
          ),
        ),
      ),
  )
  return [...after]
    .filter(([name, from]) => (before.get(name) ?? from) !== from)
    .map(([name]) => name)
}

export function withoutImportsOf(names: string[], path: string, text: string): string {
  return importsOf(path, text).reduceRight((result, { entries, moduleRequest, start, end }) => {
    const kept = entries.filter(({ localName }) => !names.includes(localName.value))
    if (kept.length === entries.length) return result
    const lines = kept.map((entry) => `${importOf(entry, moduleRequest.value)}\n`)
    return result.slice(0, start) + lines.join('') + result.slice(end + 1)
  }, text)
}
