// Says when an agent must stay a module. A script starts sooner, but it has one file, which changes
// what some imports do. The course's own code has none of these, and a learner's may.

import { readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'
import type { Metafile } from 'esbuild'
import { parseSync, type StaticImport } from 'oxc-parser'

const MCP_CLIENT = '/@modelcontextprotocol/client/'
/** In a package, outside the agent's folder, or made up by a plugin. */
const NOT_OWN = /node_modules|^\.\.\/|^[\w-]+:/

export function mustStayModule(source: string, { inputs }: Metafile): boolean {
  const own = Object.keys(inputs).filter((path) => !NOT_OWN.test(path))
  // In one file, code that loads late would deadlock on a cycle that has a top-level await.
  const loadsLate = own
    .flatMap((path) => inputs[path].imports)
    .some(
      ({ kind, external, path }) =>
        kind === 'dynamic-import' && !external && !path.includes(MCP_CLIENT),
    )
  const imports = own.flatMap(
    (path) => parseSync(path, readFileSync(join(source, path), 'utf8')).module.staticImports,
  )
  return loadsLate || imports.some(needsNodeToLink)
}

/** Only a real import refuses a misspelt name, and is blind to a patch on the default export. */
function needsNodeToLink({ moduleRequest: { value }, entries }: StaticImport): boolean {
  if (!isBuiltin(value)) return false
  const exported = process.getBuiltinModule(value) ?? {}
  return entries.some(({ isType, importName: { name } }) => !isType && !(name && name in exported))
}
