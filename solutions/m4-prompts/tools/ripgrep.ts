// Runs ripgrep with the choices that are ours to make, and not the model's.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { rgPath } from '@vscode/ripgrep'
import type { ToolContext } from '../core/tool.ts'
import { repositoryRoot } from '../lib/paths.ts'

// To put the newest first we must hold every result, so these two bound our memory.
const MAX_BYTES = 8_000_000
const MAX_LINES = 100_000
const TOO_MANY = 'There are too many results to sort. Use a narrower path or a more exact pattern.'

// Every file that git would not ignore, dotfiles too, and never git's own folder.
const WHICH_FILES = ['--hidden', '--no-ignore-dot', '--glob=!.git']
// A user's config would change the output, and one unreadable file should not fail a search.
const QUIETLY = ['--no-config', '--no-messages', '--no-ignore-messages']
// Long lines are cut, and a huge file is read in pieces and not mapped into memory whole.
const SMALL = ['--max-columns=200', '--max-columns-preview', '--no-mmap']

/** The lines that ripgrep prints when run in `folder`. No match is no error; a bad pattern is. */
export async function ripgrep(args: string[], folder: string, ctx: ToolContext): Promise<string[]> {
  // Outside a repository, ripgrep reads .gitignore only when told to.
  const anywhere = repositoryRoot(folder) ? [] : ['--no-require-git']
  const all = [...WHICH_FILES, ...QUIETLY, ...SMALL, ...anywhere, ...args]
  const options = { cwd: folder, env: ctx.env, signal: ctx.signal, maxBuffer: MAX_BYTES }
  const running = promisify(execFile)(rgPath, all, options)
  running.child.stdin?.end()
  const { stdout } = await running.catch((error) => {
    if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw new Error(TOO_MANY)
    if (error.stderr) throw new Error(`${error.stderr}Correct the pattern and search again.`)
    if (error.code === 1 || error.code === 2) return error as { stdout: string }
    throw error
  })
  const lines = stdout.split('\n', MAX_LINES + 2).slice(0, -1)
  if (lines.length > MAX_LINES) throw new Error(TOO_MANY)
  return lines
}
