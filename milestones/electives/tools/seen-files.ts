// Moved to lib/read-file-state.ts. This keeps an import of the earlier path working.
export { ReadFileState as SeenFiles } from '../lib/read-file-state.ts'
