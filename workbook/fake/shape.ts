// Small checks of a JSON value, from which the shape of a request is built.
import { refuse } from './rules.ts'

export type Json = Record<string, unknown>
export type Check = (value: unknown, path: string) => void

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The JSON object in `text`, if that is what it holds. */
export function parsed(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function is(what: string, test: (value: unknown) => boolean): Check {
  return (value, path) => {
    if (!test(value)) refuse('wrong-type', `${path}: Input should be ${what}`)
  }
}

export const anything: Check = () => {}
export const string = is('a valid string', (value) => typeof value === 'string')
export const boolean = is('a valid boolean', (value) => typeof value === 'boolean')
export const dictionary = is('a valid dictionary', isObject)
export const count = is(
  'a valid integer, 0 or more',
  (n) => Number.isInteger(n) && (n as number) >= 0,
)

export const oneOf = (...choices: string[]): Check =>
  is(choices.map((choice) => `'${choice}'`).join(' or '), (v) => choices.includes(v as string))

export const unchecked = (...names: string[]): Record<string, Check> =>
  Object.fromEntries(names.map((name) => [name, anything]))

export function list(item: Check): Check {
  return (value, path) => {
    is('a valid list', Array.isArray)(value, path)
    for (const [index, each] of (value as unknown[]).entries()) item(each, `${path}.${index}`)
  }
}

export function textOrList(item: Check): Check {
  return (value, path) => (typeof value === 'string' ? undefined : list(item)(value, path))
}

export function object(
  required: Record<string, Check>,
  optional: Record<string, Check> = {},
): Check {
  const checks = new Map(Object.entries({ ...required, ...optional }))
  return (value, path) => {
    dictionary(value, path)
    const at = (key: string): string => (path ? `${path}.${key}` : key)
    for (const key of Object.keys(required)) {
      if (!(key in (value as Json))) refuse('missing-field', `${at(key)}: Field required`)
    }
    for (const [key, field] of Object.entries(value as Json)) {
      const check = checks.get(key)
      if (!check) refuse('unknown-field', `${at(key)}: Extra inputs are not permitted`)
      if (field !== null || key in required) check(field, at(key))
    }
  }
}

/** Picks the check by its tag, which the real API also puts in the path. */
export function tagged(kinds: Record<string, Check>, tag = 'type'): Check {
  return (value, path) => {
    dictionary(value, path)
    const type = (value as Json)[tag]
    if (type === undefined) refuse('missing-field', `${path}.${tag}: Field required`)
    oneOf(...Object.keys(kinds))(type, `${path}.${tag}`)
    kinds[type as string](value, `${path}.${type}`)
  }
}
