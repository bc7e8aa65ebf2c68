// Real parsers for the languages that we know: TypeScript, JavaScript and JSON.
import { parse as parseJson } from '@humanwhocodes/momoa'
import type { ParseResult } from 'oxc-parser'
import { messageOf } from '../core/errors.ts'

export type Problem = { line: number; message: string }

/** The parser is native code that recurses. If it ran out of stack, it would take us with it. */
const MAX_NESTING = 1000

export const isScript = (file: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(file)

// These are JSON with comments, whatever their names say.
const LOOSE_JSON = /\.jsonc$|[jt]sconfig[^/]*\.json$|\.(vscode|devcontainer|agent)\//i

export async function parseScript(file: string, text: string): Promise<ParseResult> {
  if (nestsTooDeep(text)) {
    throw new Error(`Its brackets nest over ${MAX_NESTING} deep, too deep to parse. Use read_file.`)
  }
  // Loaded late, since many runs never need it.
  const { parseSync } = await import('oxc-parser')
  // People write JSX in .js files.
  const options = /js$/i.test(file) ? ({ lang: 'jsx' } as const) : {}
  const parsed = parseSync(file.toLowerCase(), text, options)
  if (parsed.errors.length === 0 || !/\.c?js$/i.test(file)) return parsed
  // CommonJS allows more, such as `return` outside a function.
  const asScript = parseSync(file.toLowerCase(), text, { ...options, sourceType: 'commonjs' })
  return asScript.errors.length < parsed.errors.length ? asScript : parsed
}

/** A rough count, which takes brackets in strings and comments for real ones. */
function nestsTooDeep(text: string): boolean {
  let depth = 0
  for (const [bracket] of text.matchAll(/[()[\]{}]/g)) {
    depth = '([{'.includes(bracket) ? depth + 1 : Math.max(0, depth - 1)
    if (depth > MAX_NESTING) return true
  }
  return false
}

/** The syntax errors in a file's text. A file in any other language has none that we can see. */
export async function problemsIn(file: string, text: string): Promise<Problem[]> {
  if (isScript(file)) return problemsOf(await parseScript(file, text), text)
  if (!/\.jsonc?$/i.test(file)) return []
  try {
    parseJson(text, LOOSE_JSON.test(file) ? { mode: 'jsonc', allowTrailingCommas: true } : {})
    return []
  } catch (error) {
    const { line = 1 } = error as Partial<Problem>
    return [{ line, message: messageOf(error).replace(/ \(\d+:\d+\)$/, '') }]
  }
}

export function problemsOf({ errors }: ParseResult, text: string): Problem[] {
  if (errors.length === 0) return []
  const lineAt = lineFinder(text)
  return errors.map(({ labels, message }) => ({ line: lineAt(labels[0]?.start ?? 0), message }))
}

/** A function from a character's offset in `text` to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const lines = new Uint32Array(text.length + 1)
  for (let at = 0, line = 1; at <= text.length; at++) {
    lines[at] = line
    if (text[at] === '\n') line++
  }
  return (offset) => lines[offset]
}
