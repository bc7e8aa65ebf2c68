// Moved to lib/paths.ts. This keeps an import of the earlier path working.
export * from '../lib/paths.ts'
