// Turns a bundled module into a script, because Node 20 can cache the compiled code of scripts only.

import { parseSync, type StaticImport } from 'oxc-parser'

type Edit = [start: number, end: number, text: string]

/** The script's value is an async function, which command.js calls with what a module would have. */
export function asScript(bundle: string): string {
  const { module } = parseSync('bundle.mjs', bundle)
  const edits = [
    ...[...module.staticImports, ...module.staticExports].map(
      ({ start, end }): Edit => [start, end, ';'],
    ),
    ...module.dynamicImports.map(({ start }): Edit => [start, start + 'import'.length, '__import']),
    ...module.importMetas.map(({ start, end }): Edit => [start, end, '__meta']),
  ]
  // From the end, so that no edit moves the ones still to make.
  const body = edits
    .sort(([a], [b]) => b - a)
    .reduce((code, [start, end, text]) => code.slice(0, start) + text + code.slice(end), bundle)
  const imports = module.staticImports.map(asStatements).join('')
  return `(async function (require, __import, __meta) {'use strict';${imports}\n${body}\n})\n`
}

function asStatements({ moduleRequest, entries }: StaticImport): string {
  const loaded = `await __import(${JSON.stringify(moduleRequest.value)})`
  const bindings = entries.map(({ importName: { kind, name }, localName }) => {
    const part = kind === 'NamespaceObject' ? '' : `[${JSON.stringify(name ?? 'default')}]`
    return `const ${localName.value} = (${loaded})${part};`
  })
  return bindings.join('') || `${loaded};`
}
