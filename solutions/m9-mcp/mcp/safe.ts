// MCP allows names and schemas that the Messages API does not, and one of them would get every
// request refused.
import { createHash } from 'node:crypto'

const MAX_NAME_CHARS = 64

type Schema = Record<string, unknown>

/** mcp__SERVER__TOOL, with a hash at its end if it would be too long or is taken. */
export function safeName(
  server: string,
  tool: string,
  taken: { has(name: string): boolean },
): string {
  const name = `mcp__${server}__${tool}`.replace(/[^\w-]/g, '_')
  if (name.length <= MAX_NAME_CHARS && !taken.has(name)) return name
  const hash = createHash('sha256').update(`${server}\n${tool}`).digest('hex').slice(0, 6)
  return `${name.slice(0, MAX_NAME_CHARS - 7)}_${hash}`
}

/** The schema with any union at its root merged into one object. Throws if it cannot be repaired. */
export function safeSchema(schema: Schema): Schema {
  const { anyOf, oneOf, allOf, $schema: _, ...root } = schema
  const branches = [anyOf, oneOf, allOf].flat() as (Schema | undefined)[]
  const properties = Object.assign({}, ...[...branches, root].map((part) => part?.properties))
  const bad = Object.keys(properties).find((key) => !/^[\w.-]{1,64}$/.test(key))
  if (bad !== undefined) throw new Error(`the API would refuse its parameter "${bad}".`)
  return { ...root, type: 'object', properties }
}
