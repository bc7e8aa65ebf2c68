// Given code that has changed its name. Code that has only moved needs no entry: it is found by name.

/** Exports. A learner's import takes the new name, and keeps the old one locally. */
export const RENAMED_EXPORTS = new Map([
  ['storeOf', 'projectDataDir'],
  ['keptSection', 'savedOutputSection'],
  ['withCacheMarks', 'withCacheBreakpoints'],
  ['SeenFiles', 'ReadFileState'],
  ['keep', 'saveOutput'],
  ['Where', 'SpawnOptions'],
])

/** By file, names that are local to it and that a learner's edit there may use. */
const RENAMED_LOCALS: Record<string, Record<string, string>> = {
  'app.ts': { wrap: 'withMiddleware', seen: 'readFileState', kept: 'outputDir' },
  'mcp/connect.ts': { Greeting: 'Connection' },
}

export function renamedLocal(path: string, name: string): string | undefined {
  const names = RENAMED_LOCALS[path] ?? {}
  return Object.hasOwn(names, name) ? names[name] : undefined
}
