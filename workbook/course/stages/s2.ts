// s2: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's2',
  name: 's2-tools',
  title: 'Tools that act',
  summary: 'Write and edit files, run commands, and search with ripgrep.',
  tasks: [
    {
      id: 's2.1',
      title: 'write_file',
      brief: 'Accept --mode, and add a tool that creates or replaces a file.',
      hints: [
        'With six tools, a chain of ifs gets long. Keep each definition beside the function that runs it.',
        'Make a list of tools, each with a `run` function. Send only name, description and input_schema. Look a call up by its name. In write_file, make the folders first.',
      ],
      code: ['Tool', 'schema', 'runTool', 'writeFile'],
    },
    {
      id: 's2.2',
      title: 'edit_file',
      brief: 'Add a tool that replaces one exact match of old_str.',
      hints: [
        'An edit that could mean two places must do neither. And both strings are plain text, whatever characters they hold.',
        'Split the text at old_str. Unless that gives exactly two parts, throw. Join them with new_str. In JavaScript, `replace` would expand `$&`.',
      ],
      code: ['editFile'],
    },
    {
      id: 's2.3',
      title: 'bash',
      brief: 'Add a tool that runs a command, with a timeout and a limit on its output.',
      hints: [
        'Killing a shell does not kill the programs that it started. A process group lets you kill them all.',
        'Spawn `bash -c` in a group of its own, with no stdin and no key in its environment. Gather both streams. At the timeout, kill the group, by sending the signal to the negative of the pid. Keep both ends of long output.',
      ],
      code: ['childEnv', 'bash', 'truncate'],
    },
    {
      id: 's2.4',
      title: 'Two searches',
      brief: 'Add grep_search and find_files, on ripgrep.',
      hints: [
        'ripgrep does nearly all of it. Your part is its arguments, and its exit code: 1 only means that nothing matched.',
        'Run it with a list of arguments and no shell. For lines, use --line-number, --with-filename, -e before the pattern, and always a path. For files, use --files and --glob. That flag overrides .gitignore, so keep only the paths that a plain --files lists too.',
      ],
      code: ['grepSearch', 'findFiles', 'ripgrep', 'listMatches'],
    },
    {
      id: 's2.5',
      title: 'A working folder',
      brief: 'With --cwd DIR, every tool works in that folder.',
      hints: [
        'Six tools must agree on what a relative path means. Decide it in one place.',
        "Either change the process's folder once at the start, or resolve DIR once and pass it to every file operation and every child process.",
      ],
      code: ['flags', 'chdir'],
    },
  ],
}
