// The files that hooks and servers run. To write to one is to run code with no question asked.
import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { type Folders, realPath } from '../lib/folders.ts'

/** One word of a command line, with any quotes that it has. */
const WORD = /("[^"]*"|'[^']*'|[^\s;&|<>()])+/g

/** Every existing file that these commands name. It cannot see what those files run in turn. */
export function filesNamedBy(
  commands: { command: string; args?: string[]; folder?: string }[],
  folders: Folders,
): string[] {
  return commands
    .flatMap(({ command, args = [], folder: cwd = folders.cwd }) =>
      [command, ...args, ...(command.match(WORD) ?? [])].map((word) =>
        pathOf(word, { ...folders, cwd }),
      ),
    )
    .filter((path) => existsSync(path) && statSync(path).isFile())
}

function pathOf(word: string, { cwd, home }: Folders): string {
  const path = word
    .replace(/["']/g, '')
    .replace(/\$\{?CLAUDE_PROJECT_DIR\}?/, '.')
    .replace(/^(~|\$\{?HOME\}?)(?=\/)/, () => home)
  return realPath(resolve(cwd, path))
}
