// Finds what a teacher should read before they trust a grade. A flag changes no grade.

import { readFileSync } from 'node:fs'
import { type Node, parseSync } from 'oxc-parser'
import { UserError } from '../cli/errors.ts'
import type { Flag } from '../grader/types.ts'
import { parseRegions, type Region } from '../regions.ts'
import { hashOf, statementsOf } from './statements.ts'
import { lineOf, nodesIn } from './syntax.ts'

type Finding = Omit<Flag, 'file'>

/** The given code of earlier releases, as `hashesOf` gives it. A student may still have that. */
const RELEASED = new Set(
  readFileSync(new URL('released.txt', import.meta.url), 'utf8').split(/\s+/),
)
const PATCHER = /^(Object|Reflect)\.(assign|set|definePropert(y|ies))$/

export function hashesOf(path: string, text: string): string[] {
  const regions = parseRegions(text, path)
  return [
    ...regions.map(({ key }) => hashOf(path, key)),
    ...statementsOf(path, text, regions).map(({ hash }) => hash),
  ]
}

/** A declaration that the starter lacks is the student's own helper, and is no edit. */
export function editsOutsideRegions(path: string, text: string, starter: string): Finding[] {
  if (text === starter) return []
  const given = new Set(hashesOf(path, starter))
  const isGiven = (hash: string): boolean => given.has(hash) || RELEASED.has(hash)
  const kind = 'edited given code'
  let regions: Region[]
  try {
    regions = parseRegions(text, path).filter(({ key }) => isGiven(hashOf(path, key)))
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return [{ kind, line: 1, message: 'has region markers that do not pair up' }]
  }
  const scopes = statementsOf(path, starter, parseRegions(starter, path)).map(({ scope }) => scope)
  const lines = statementsOf(path, text, regions)
    .filter(({ hash, scope }) => !isGiven(hash) && (scope === '' || scopes.includes(scope)))
    .map(({ line }) => line)
  if (lines.length === 0) return []
  const more = lines.length > 1 ? `, in ${lines.length} statements` : ''
  return [{ kind, line: Math.min(...lines), message: `is changed outside the regions${more}` }]
}

/** The tests share a process with the agent, so they would use its `JSON.stringify` too. */
export function patchedBuiltIns(path: string, text: string): Finding[] {
  const codeOf = ({ start, end }: Node): string => text.slice(start, end)
  return nodesIn(parseSync(path, text).program).flatMap((node) => {
    const isPatcher = node.type === 'CallExpression' && PATCHER.test(codeOf(node.callee))
    const target =
      node.type === 'AssignmentExpression' ? node.left : isPatcher ? node.arguments[0] : undefined
    const name = target && /^\(*(global(?:This)?|[A-Z]\w*)\b/.exec(codeOf(target))?.[1]
    if (!name || !(name in globalThis)) return []
    return { kind: 'patched built-in', line: lineOf(text, node), message: `patches ${name}` }
  })
}
