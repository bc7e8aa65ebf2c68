// s2: tools that write, edit, run and search.

import { changesFolder, commands, longCommands, slowCommands } from './cases/commands.ts'
import { edits, editsBigFile, writes } from './cases/files.ts'
import { manyResults } from './cases/pages.ts'
import { repeats } from './cases/repeats.ts'
import { findsAll, searches } from './cases/searches.ts'
import { cases as earlier } from './s1.ts'
import { everywhere, mixed, scenario, scene } from './scenario/index.ts'
import { afterFailure, amongOthers } from './situations.ts'
import type { Checks } from './support/index.ts'

export const cases = [...earlier, ...writes, ...edits, ...commands, ...searches, ...repeats]

export const checks: Checks = {
  's2.1': {
    'write_file creates a file with its folders, or replaces one': everywhere('s2.1', {}, writes),
  },
  's2.2': {
    'edit_file replaces one exact match, or changes nothing': everywhere(
      's2.2',
      {},
      edits,
      scene([editsBigFile]),
    ),
  },
  's2.3': {
    'bash returns both streams, and says how a command failed': everywhere('s2.3', {}, commands),
    'a timeout kills the command and its children': scenario(
      's2.3',
      {},
      scene(slowCommands),
      scene(slowCommands, amongOthers, afterFailure),
    ),
    'long output is truncated in the middle': scenario(
      's2.3',
      { print: true },
      scene(longCommands),
    ),
  },
  's2.4': {
    'the searches give paths that read_file can use': everywhere(
      's2.4',
      {},
      searches,
      scene([findsAll, ...manyResults]),
    ),
  },
  's2.5': {
    'every tool works in the folder that --cwd names': scenario(
      's2.5',
      { cwd: 'relative' },
      scene([findsAll, ...cases, changesFolder]),
    ),
    'a call that is made again sees what has changed': scenario('s2.5', {}, scene(repeats)),
    ...mixed('s2.5', cases, [{ cwd: 'absolute' }]),
  },
}
