// What the parser can say about a file: its nodes, whether it loads, and whether an edit is only formatting.

import { type Node, parseSync } from 'oxc-parser'

export const isCode = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path)

export function childrenOf(node: Node): Node[] {
  return Object.values(node)
    .flat()
    .filter((value) => typeof value?.type === 'string')
}

/** The node and all that are below it. */
export function nodesIn(node: Node, found: Node[] = []): Node[] {
  found.push(node)
  for (const child of childrenOf(node)) nodesIn(child, found)
  return found
}

export function nodesOf(path: string, text: string): Node[] {
  return nodesIn(parseSync(path, text, { preserveParens: false }).program)
}

export function lineOf(text: string, { start }: { start: number }): number {
  return text.slice(0, start).split('\n').length
}

/** The first thing that keeps a file from being loaded, as `line: message`. */
export function syntaxFault(path: string, text: string): string | undefined {
  if (path.endsWith('package.json')) return jsonFault(text)
  if (!isCode(path)) return undefined
  const [error] = parseSync(path, text, { showSemanticErrors: true }).errors
  return error && `${text.slice(0, error.labels[0]?.start).split('\n').length}: ${error.message}`
}

function jsonFault(text: string): string | undefined {
  try {
    JSON.parse(text)
  } catch (error) {
    return `1: ${(error as Error).message}`
  }
}

/** Whether two texts have the same code and the same comments. */
export function isSameCode(path: string, one: string, other: string): boolean {
  if (one === other) return true
  const meaning = meaningOf(path, one)
  return meaning !== undefined && meaning === meaningOf(path, other)
}

/** Undefined for a text that is not code, or does not parse. */
function meaningOf(path: string, text: string): string | undefined {
  if (!isCode(path)) return undefined
  const { program, comments, errors } = parseSync(path, text, { preserveParens: false })
  if (errors.length > 0) return undefined
  const tree = JSON.stringify(program, (key, value) => {
    if (['start', 'end', 'raw'].includes(key)) return undefined
    if (typeof value === 'bigint') return `${value}n`
    if (Array.isArray(value)) return value.filter((node) => node?.type !== 'EmptyStatement')
    // Formatters add and remove the quotes round a property's name.
    return value?.key && !value.computed
      ? { ...value, key: value.key.name ?? value.key.value }
      : value
  })
  return [tree, ...comments.map(({ value }) => value.replace(/\s+/g, ' '))].join('\n')
}

/** Each top-level declaration by name, with the comment that sits directly above it. */
export function declarationsOf(path: string, text: string): Map<string, string> {
  const { program, comments } = parseSync(path, text)
  const found = new Map<string, string>()
  for (const statement of program.body) {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
    const named = node?.type === 'VariableDeclaration' ? node.declarations[0] : node
    const id = named && 'id' in named ? named.id : undefined
    // `const { values: flags } = …` is known as flags.
    const bound = id?.type === 'ObjectPattern' ? id.properties[0]?.value : id
    if (bound?.type !== 'Identifier') continue
    const start = comments.reduceRight(
      (start, comment) => (comment.end + 1 === start ? comment.start : start),
      statement.start,
    )
    found.set(bound.name, text.slice(start, statement.end))
  }
  return found
}
