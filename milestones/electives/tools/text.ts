// Moved to lib/text.ts. This keeps an import of the earlier path working.
export * from '../lib/text.ts'
