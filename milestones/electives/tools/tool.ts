// Moved to core/tool.ts. This keeps an import of the earlier path working.
export * from '../core/tool.ts'
