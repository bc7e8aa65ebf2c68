// m2: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm2',
  folder: 'm2-tools',
  title: 'Hands and eyes',
  summary:
    'Five tools that write, edit, run and search. The loop stays as it is. Nothing asks your permission yet.',
  ideas: ['lib/read-file-state.ts', 'tools/search.ts'],
  changes: [
    'app.ts',
    'chat.ts',
    'core/tool.ts',
    'lib/paths.ts',
    'package.json',
    'tools/read-file.ts',
  ],
  tasks: [
    {
      id: 'm2.1',
      title: 'write_file',
      file: 'tools/write-file.ts',
      blanks: {
        'write-file': {
          brief:
            "Resolve `path` against the agent's folder, make any missing folders, and write `content` exactly. Tell the model what you wrote, with the path as `showPath` gives it.",
          code: "return todo<string>('m2.1')",
        },
      },
      hints: [
        "Node resolves a relative path against the folder that the process started in. That is not always the agent's folder.",
        'Get the absolute file from `resolvePath`. Make its `dirname`, recursively. Write the file in place. Return a sentence that holds `showPath` of it.',
      ],
    },
    {
      id: 'm2.2',
      title: 'bash',
      file: 'tools/bash.ts',
      blanks: {
        bash: {
          brief:
            "Spawn `bash -c command` with the context's folder and environment, and collect both of its streams in `output`. Kill it at the timeout or on `ctx.signal`. Return how it ended. The fiddly parts are given: `output.collect`, `killGroup`, `exited` and `drained`.",
          code: "return todo<Ending>('m2.2')",
        },
      },
      hints: [
        'Starting a command is easy. The work is in the three ways that it can end, and in what the shell may have started by then.',
        'Spawn it detached, with stdin ignored. Collect stdout and stderr. Let a timer and an abort listener each call `killGroup`. Await `exited`. In a finally block, remove the timer and the listener, kill what is left, and await `drained`.',
      ],
    },
    {
      id: 'm2.3',
      title: 'edit_file',
      file: 'tools/edit-file.ts',
      blanks: {
        'edit-file': {
          brief:
            'Return `text` with `oldStr` replaced by `newStr`. Throw if it is not found. If it is found more than once, throw with the count and ask for more context, unless `replaceAll` is set.',
          code: "return todo<string>('m2.3')",
        },
      },
      hints: [
        'If the old text is in two places, you cannot know which the model meant. A wrong guess is silent, and an error costs only one more request.',
        'Count the matches first, and throw for none or too many. Then replace, in a way that gives `$` no meaning. For CRLF files, make a regular expression with `escapeRegExp` in which a line break matches either ending, and give `newStr` the `lineEndingOf` the match, or else of the file.',
      ],
    },
    {
      id: 'm2.4',
      title: 'grep_search',
      file: 'tools/grep-search.ts',
      blanks: {
        'grep-search': {
          brief:
            'Run `ripgrep` in `place.folder` on `place.target`, and turn each line that it prints into a Hit. --context=N adds the lines around a match. With --with-filename, --line-number and --null, a match is PATH\\0LINE:TEXT and context is PATH\\0LINE-TEXT.',
          code: "return todo<Hit[]>('m2.4')",
        },
      },
      hints: [
        'Ripgrep does the searching, and the given code sorts and cuts. Your part is to ask for output that you can take apart safely, whatever the pattern and the file names hold.',
        'Pass the three format flags, --crlf, --context, then -e and the pattern, then the target. Match each line with one regular expression, skip those that do not fit (such as "--"), and join the path to `place.folder`.',
      ],
    },
    {
      id: 'm2.5',
      title: 'find_files',
      file: 'tools/find-files.ts',
      blanks: {
        'find-files': {
          brief:
            'List the files in `place` with `ripgrep` and --files. Return the absolute paths of those that match `pattern`; `globMatcher` makes the test.',
          code: "return todo<string[]>('m2.5')",
        },
      },
      hints: [
        'Ripgrep prints paths from the folder that it ran in. Which folder is that? And let it decide only what is ignored, not what matches.',
        'Run it with --files and the target, in `place.folder`. Join each line to that folder. Filter with the function that `globMatcher` returns.',
      ],
    },
  ],
}
