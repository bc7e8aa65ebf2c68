// Gives a merged file what the learner's code in it needs: their imports, and their helpers.

import { importOf, importsOf, withImportLines } from '../work/imports.ts'
import { specifierFor, targetOf } from './imports.ts'
import { declarationsIn, namesIn, undeclaredIn } from './names.ts'

export interface Version {
  path: string
  text: string
}

export interface Supplied {
  text: string
  /** The declarations that were copied in. */
  copied: string[]
  /** Names that the learner's file had, and that cannot be brought here. */
  missing: string[]
}

/** `origin` is the learner's file that the code came from. */
export function supply({ path, text }: Version, origin: Version): Supplied {
  const globals = undeclaredIn(origin.path, origin.text)
  const declarations = declarationsIn(origin.path, origin.text)
  const imports = new Map(
    importsOf(origin.path, origin.text).flatMap(({ entries, moduleRequest: { value } }) => {
      const from = value.startsWith('.') ? specifierFor(path, targetOf(origin.path, value)) : value
      return entries.map((entry) => [entry.localName.value, importOf(entry, from)] as const)
    }),
  )
  const copied: string[] = []
  for (let result = text; ; ) {
    const needed = [...undeclaredIn(path, result)].filter((name) => !globals.has(name))
    const lines = needed.flatMap((name) => imports.get(name) ?? [])
    const helpers = declarations.filter(
      ({ names, code }) => !copied.includes(code) && names.some((name) => needed.includes(name)),
    )
    if (lines.length + helpers.length === 0) {
      const { declared } = namesIn(origin.path, origin.text)
      return { text: result, copied, missing: needed.filter((name) => declared.has(name)) }
    }
    // Above all else, and a helper's own helpers above it, since a constant cannot be used before it is set.
    const code = helpers.map((helper) => `\n${helper.code}`)
    result = withImportLines(path, result, [...lines, ...code])
    copied.push(...helpers.map((helper) => helper.code))
  }
}
