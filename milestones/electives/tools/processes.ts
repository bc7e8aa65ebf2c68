// Moved to lib/processes.ts. This keeps an import of the earlier path working.
export * from '../lib/processes.ts'
