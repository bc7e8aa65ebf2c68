// Which names a file declares, uses and exports. Scopes are not told apart, which errs towards
// taking a name for declared.

import { parseSync } from 'oxc-parser'

type Node = { type: string; start: number; end: number } & Record<string, unknown>

export interface Use {
  name: string
  start: number
}

/** The fields whose identifiers are declarations. */
const DECLARING = ['id', 'params', 'param', 'local']
/** Inside a pattern, these still hold declarations, where a default value or a type does not. */
const PATTERN_PARTS = ['properties', 'elements', 'value', 'left', 'argument', 'parameter', 'name']
/** The fields whose identifiers are no variables, unless the node is `computed`. */
const LABELS = ['key', 'property', 'imported', 'exported', 'label', 'qualifier', 'meta']

export function namesIn(path: string, text: string): { declared: Set<string>; uses: Use[] } {
  const declared = new Set<string>()
  const uses: Use[] = []
  function visit(value: unknown, isDeclaring: boolean): void {
    if (Array.isArray(value)) for (const each of value) visit(each, isDeclaring)
    const node = value as Node | null
    if (typeof node?.type !== 'string') return
    if (/^(JSX)?Identifier$/.test(node.type)) {
      if (isDeclaring) declared.add(`${node.name}`)
      uses.push({ name: `${node.name}`, start: node.start })
    }
    for (const [field, child] of Object.entries(node)) {
      const isLabel =
        LABELS.includes(field) || (node.type === 'TSQualifiedName' && field === 'right')
      if (isLabel && !node.computed && node.type !== 'TSMappedType') continue
      const declares = DECLARING.includes(field) || (isDeclaring && PATTERN_PARTS.includes(field))
      const isTypeArguments = node.type === 'TSTypeParameterInstantiation'
      visit(child, declares && !isTypeArguments)
    }
  }
  visit(parseSync(path, text).program, false)
  return { declared, uses }
}

/** Globals, and whatever would fail as "not defined". */
export function undeclaredIn(path: string, text: string): Set<string> {
  const { declared, uses } = namesIn(path, text)
  return new Set(uses.map(({ name }) => name).filter((name) => !declared.has(name)))
}

export interface Declaration {
  names: string[]
  /** With the comment directly above it. */
  code: string
}

export function declarationsIn(path: string, text: string): Declaration[] {
  const { program, comments } = parseSync(path, text)
  return program.body.flatMap((statement) => {
    const node = (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement
    const parts = node.type === 'VariableDeclaration' ? node.declarations : [node]
    const names = parts.flatMap((part) =>
      'id' in part && part.id?.type === 'Identifier' ? part.id.name : [],
    )
    const start = comments.reduceRight(
      (at, comment) => (comment.end + 1 === at && comment.start > 0 ? comment.start : at),
      statement.start,
    )
    return names.length > 0 ? { names, code: text.slice(start, statement.end) } : []
  })
}

/** `own` is what the file itself declares. `passedOn` lists the modules of each `export *`. */
export function exportsOf(
  path: string,
  text: string,
): { own: string[]; all: string[]; passedOn: string[] } {
  const entries = parseSync(path, text).module.staticExports.flatMap(
    (statement) => statement.entries,
  )
  const nameOf = ({ exportName }: (typeof entries)[number]) => exportName.name ?? []
  return {
    own: entries.filter(({ moduleRequest }) => !moduleRequest).flatMap(nameOf),
    all: entries.flatMap(nameOf),
    passedOn: entries.flatMap(({ importName, moduleRequest }) =>
      importName.kind === 'AllButDefault' && moduleRequest ? moduleRequest.value : [],
    ),
  }
}
