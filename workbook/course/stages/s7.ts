// s7: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's7',
  name: 's7-ergonomics',
  title: 'Tools that a model can use well',
  summary: 'Paginate long results, write errors that lead somewhere, and keep a plan.',
  tasks: [
    {
      id: 's7.1',
      title: 'Pagination',
      brief: 'Return long files and searches in pages, each naming the next.',
      hints: [
        'Truncation hides things for good. A page says exactly how to get the rest.',
        'Write one function for both: take rows until a count or a size is reached, and if any are left, add a note with the next position. Work that out from what was really shown. Have ripgrep sort its results.',
      ],
      code: ['paginate', 'readFile', 'listMatches', 'ripgrep'],
    },
    {
      id: 's7.2',
      title: 'Errors that help',
      brief: 'Make each error name what would work.',
      hints: [
        'An error is a prompt, and its reader is about to try again. What do you know that it does not?',
        'When a file is missing, list the project with ripgrep and name the files with the same base name. Put the count into the error of an ambiguous edit, and the names of the tools into that of an unknown one.',
      ],
      code: ['readText', 'editFile', 'runTool'],
    },
    {
      id: 's7.3',
      title: 'todo_write',
      brief: "Add a tool that shows the model's plan.",
      hints: [
        'The tool need not store anything. Its result stays in the history, where the model sees it.',
        'Take the whole list. Reject it if more than one step is in progress. Otherwise format a line for each step with its status, print that, and return it. It needs no approval.',
      ],
      code: ['BOXES', 'todoWrite'],
    },
  ],
}
