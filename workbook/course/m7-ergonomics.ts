// m7: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm7',
  folder: 'm7-ergonomics',
  title: 'Tools that a model can use well',
  summary:
    'Searches come in pages, reads forgive a near miss, writes are checked, big files fold, and the plan is visible.',
  ideas: ['tools/outline.ts', 'tools/saved-output.ts'],
  changes: [
    'app.ts',
    'chat.ts',
    'context/compaction.ts',
    'core/conversation.ts',
    'core/tool.ts',
    'interaction/activity.ts',
    'lib/folders.ts',
    'package.json',
    'permissions/policy.ts',
    'permissions/rules.ts',
    'pipeline.ts',
    'tools/bash.ts',
    'tools/built-in.ts',
    'tools/edit-file.ts',
    'tools/find-files.ts',
    'tools/grep-search.ts',
    'tools/output.ts',
    'tools/page.ts',
    'tools/read-file.ts',
    'tools/search.ts',
  ],
  tasks: [
    {
      id: 'm7.1',
      title: 'Page the results',
      file: 'tools/page.ts',
      blanks: {
        paging: {
          brief:
            'Start with one line in [brackets] that holds `scope`, the numbers of the first and last result shown, and the total. Then show what is `fitting` from `offset` on. If more is left, end with a line in brackets that gives the count and `offset=N`.',
          code: "return todo<string>('m7.1')",
        },
      },
      hints: [
        'A model that follows your last line, page after page, should see every result once.',
        'Deal with no results, then with an offset past the end. Slice, call `fitting`, and work out the next offset from how many it gave back.',
      ],
    },
    {
      id: 'm7.2',
      title: 'Recover from a near miss',
      file: 'tools/recover.ts',
      blanks: {
        recover: {
          brief:
            'The path is missing. For a read with one guess, read that, under a line that names both paths. For a write, or several guesses, throw an error that lists them. With none, let the tool speak.',
          code: "return todo<string>('m7.2')",
        },
      },
      hints: [
        'Ask what it costs if the guess is wrong. The answer depends on `tool.risk`.',
        'Three cases on `guesses.length` and the risk. To recover, call `tool.execute` with a copy of the input that has the new path, and put a note before its result.',
      ],
    },
    {
      id: 'm7.3',
      title: 'Check after a write',
      file: 'tools/check.ts',
      blanks: {
        check: {
          brief:
            'Run the tool. If the file now has problems that it did not have before, add each to the result on a line of its own as name:line: message, up to MAX_PROBLEMS.',
          code: "todo<undefined>('m7.3', undefined)\nreturn tool.execute(input, ctx)",
        },
      },
      hints: [
        'The file may have been broken already, and an edit moves its lines.',
        'Call `problemsOnDisk` before and after the tool. Match old and new by message. Return the result unchanged if nothing is new.',
      ],
    },
    {
      id: 'm7.4',
      title: 'Choose what to fold',
      file: 'tools/chunks.ts',
      blanks: {
        chunks: {
          brief:
            'Among the outermost blocks that are part of `range`, fold the largest until the view is within VIEW_CHARS. Each fold costs PLACEHOLDER_CHARS. Return them in the order of the file.',
          code: "return todo<Range[] | undefined>('m7.4')",
        },
      },
      hints: [
        'Two folds must never overlap, and a fold of the whole range would open to itself for ever.',
        'Walk `blocks` in order, keeping each that `isPartOf` the range and starts after the last one kept. Sort those by size, and take from the top while the view is too large.',
      ],
    },
    {
      id: 'm7.5',
      title: 'Keep the plan',
      file: 'tools/todo-write.ts',
      blanks: {
        plan: {
          brief:
            'Refuse a list with more than one step in progress. Otherwise keep it, and return the checklist.',
          code: "return todo<string>('m7.5')",
        },
      },
      hints: [
        'The model sends the whole list every time, and reads your result to know where it stands.',
        'Count the `in_progress` steps and throw before you store anything. Then replace the list and use `toString`.',
      ],
    },
  ],
}
