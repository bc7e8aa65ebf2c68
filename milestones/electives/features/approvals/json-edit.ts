// Adds to a list in JSON that a person wrote. Parsing and printing it again would lose their comments.
import { evaluate, parse, type ValueNode } from '@humanwhocodes/momoa'

/** `text`, with `item` first in the list at `keys`. It makes what is missing, and throws on bad JSON. */
export function addToList(text: string, keys: string[], item: string): string {
  return add(parse(text, { mode: 'jsonc', allowTrailingCommas: true }).body, keys)

  function add(node: ValueNode, [key, ...rest]: string[]): string {
    if (key === undefined && node.type === 'Array') return insert(node, JSON.stringify(item))
    if (key === undefined || node.type !== 'Object') throw new Error(`${keys.join('.')} is no list`)
    const member = node.members.find(({ name }) => `${evaluate(name)}`.trim().toLowerCase() === key)
    if (member) return add(member.value, rest)
    const value = rest.reduceRight((inner: object, name) => ({ [name]: inner }), [item])
    return insert(node, `"${key}": ${JSON.stringify(value)}`)
  }

  /** Straight after the opening bracket, where no comment or trailing comma can be in the way. */
  function insert(node: ValueNode, entry: string): string {
    const at = node.loc.start.offset + 1
    const space = /^\s*/.exec(text.slice(at))?.[0]
    const isEmpty = Object.keys(Object(evaluate(node))).length === 0
    return `${text.slice(0, at)}${space}${entry}${isEmpty ? '' : space ? ',' : ', '}${text.slice(at)}`
  }
}
