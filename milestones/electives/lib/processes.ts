// The fiddly parts of running another program: what it inherits, and making sure that it ends.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { kill } from 'node:process'
import { tryOr } from './try-or.ts'

const DRAIN_MS = 500

export type Exit = { code: number | null; signal: NodeJS.Signals | null }

/** A command can print its environment, and then the key would be in the conversation. */
export function withoutSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('ANTHROPIC_')))
}

/** Kills a child that was spawned with `detached: true`, and all that it started. */
export function killGroup(child: ChildProcess): void {
  // It throws if the group has already ended.
  tryOr(undefined, () => child.pid && kill(-child.pid, 'SIGKILL'))
}

/** Waits for a child to exit. Something that it left running may still hold its pipes. */
export async function exited(child: ChildProcess): Promise<Exit> {
  try {
    const [code, signal] = await once(child, 'exit')
    return { code, signal }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
    const needs = 'It must be installed and on the PATH, and the working folder must still exist'
    throw new Error(`Could not start ${child.spawnfile}. ${needs}. On Windows, use WSL.`)
  }
}

/** Waits for the last of an exited child's output, but not for a daemon that holds the pipes. */
export async function drained(child: ChildProcess): Promise<void> {
  const signal = AbortSignal.timeout(DRAIN_MS)
  for (const pipe of [child.stdout, child.stderr]) {
    if (pipe && !pipe.closed) await once(pipe, 'close', { signal }).catch(() => pipe.destroy())
  }
}
