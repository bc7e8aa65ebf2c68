// Settings that hold hooks, and small hooks to put in them.

type Entry = string | object

/** Hooks by event. A string is a command, and `matcher` goes with every group. */
export function hookSettings(events: Record<string, Entry | Entry[]>, matcher?: string, rest = {}) {
  const handler = (entry: Entry) => ({
    type: 'command',
    ...(typeof entry === 'string' ? { command: entry } : entry),
  })
  const groups = Object.entries(events).map(([event, entries]) => [
    event,
    [{ matcher, hooks: [entries].flat().map(handler) }],
  ])
  return { '.agent/settings.json': { hooks: Object.fromEntries(groups), ...rest } }
}

/** A hook that prints this JSON. */
export function prints(output: object): string {
  return `echo '${JSON.stringify(output)}'`
}

/** A hook that prints these fields as its `hookSpecificOutput`. */
export function says(fields: object, hookEventName = 'PreToolUse'): string {
  return prints({ hookSpecificOutput: { hookEventName, ...fields } })
}

/** A hook that adds what it is sent to sent.jsonl, on one line. */
export const RECORD = "{ tr -d '\\n'; echo; } >> sent.jsonl"

export function sentTo(app: { read(path: string): string }) {
  const lines = app.read('sent.jsonl').split('\n').filter(Boolean)
  return lines.map((line) => JSON.parse(line))
}
