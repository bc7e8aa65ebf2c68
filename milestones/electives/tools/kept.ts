// Moved to tools/saved-output.ts. This keeps an import of the earlier path working.
export { LAST_FAILURE, saveOutput as keep } from './saved-output.ts'
