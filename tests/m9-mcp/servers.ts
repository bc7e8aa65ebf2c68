// Entries for .mcp.json.
import { join } from 'node:path'

interface Stub {
  tools?: { name: string; description?: string; inputSchema?: object }[]
  fault?: 'exits' | 'silent' | 'silent list' | 'broken start' | 'broken list' | 'no tools'
  /** It outlives its stdin, and ignores SIGTERM. */
  stubborn?: boolean
}

export const TRUST = { args: ['--trust'] }

/** It leaves server.pid in the project, and a line in calls.log for each call. */
export function stub(options: Stub = {}) {
  const script = join(import.meta.dirname, 'stub-server.js')
  return { command: process.execPath, args: [script, JSON.stringify(options)] }
}

export function mcpJson(mcpServers: object) {
  return { '.mcp.json': { mcpServers } }
}
