// Calls and results in brief. The model reads all of a result; a person needs only a glance.
import type { Call, Result } from '../core/calls.ts'

const SHOWN_LINES = 4
const SHOWN_STEPS = 50
const SHOWN_CHARS = 110

export function describeCall({ name, input }: Call): string {
  const entries = Object.entries(input ?? {})
  const pairs = entries.map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
  return shorten(`● ${name}(${pairs.join(', ')})`)
}

export function describeResult({ content }: Result): string {
  const lines = content.trimEnd().split('\n')
  // A checklist is for the person too.
  const limit = /^\[[ >x]\] /.test(content) ? SHOWN_STEPS : SHOWN_LINES
  const shown = lines.slice(0, limit).map(shorten)
  if (lines.length > limit) shown.push(`… ${lines.length - limit} more`)
  return shown.map((line) => `  │ ${line}`).join('\n')
}

function shorten(line: string): string {
  return line.length > SHOWN_CHARS ? `${line.slice(0, SHOWN_CHARS).toWellFormed()}…` : line
}
