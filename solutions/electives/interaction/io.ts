// All that the agent is given of the world outside it.
import type { Readable, Writable } from 'node:stream'

export type SignalName = 'SIGINT' | 'SIGTERM' | 'SIGHUP'

export interface Io {
  argv: string[]
  env: NodeJS.ProcessEnv
  cwd: string
  home: string
  stdin: Readable & { isTTY?: boolean }
  stdout: Writable & { isTTY?: boolean }
  stderr: Writable & { isTTY?: boolean; columns?: number }
  onInterrupt(handler: (signal: SignalName) => void): void
}
