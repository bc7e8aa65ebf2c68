// m4: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm4',
  folder: 'm4-prompts',
  title: 'What the model is told',
  summary:
    'A system prompt, instructions from AGENT.md files, and cache marks that make it cheap to send them with every request.',
  ideas: ['context/cost.ts'],
  changes: [
    'app.ts',
    'chat.ts',
    'core/conversation.ts',
    'core/events.ts',
    'interaction/options.ts',
    'pipeline.ts',
    'providers/anthropic.ts',
  ],
  tasks: [
    {
      id: 'm4.1',
      title: 'The system prompt',
      file: 'context/prompt.ts',
      blanks: {
        prompt: {
          brief:
            'Write the prompt in your own words: a role, how to work, and the four facts in `where`. Include `memorySection(memory)`. The same arguments must always give the same text.',
          code: "return todo<string>('m4.1', 'You are a coding agent.')",
        },
      },
      hints: [
        'Picture a good programmer on their first morning, who can see nothing but this text and the tools. What would they have to guess?',
        'Return one template string with three headings: role, how to work, environment. Under the last, give the folder, whether it is a repository, the platform and the date. End with the memory section.',
      ],
    },
    {
      id: 'm4.2',
      title: 'Finding AGENT.md',
      file: 'context/memory.ts',
      blanks: {
        'find-memory': {
          brief:
            "List AGENT.md in `home`'s .agent folder, then one file for each folder from `repositoryRoot` down to `cwd`: the first of NAMES that `fileNamed` finds there. Outside a repository, `cwd` is the only such folder.",
          code: "return todo<string[]>('m4.2', [join(cwd, 'AGENT.md')])",
        },
      },
      hints: [
        'From a folder it is easy to walk up, and the files are wanted from the top down. Settle where the walk stops before you start it.',
        'The top is `repositoryRoot(cwd)`, or `cwd` if there is none. Climb with `dirname`, putting each folder at the front of a list. Map each to its first name that exists. Put the home file first, and drop what is undefined.',
      ],
    },
    {
      id: 'm4.3',
      title: 'Imports',
      file: 'context/memory.ts',
      blanks: {
        imports: {
          brief:
            "Return this file, then what each @path word in `withoutCode(text)` brings in, at most MAX_IMPORT_HOPS deep. A path starts from this file's folder, or from `home` after ~/. Punctuation at its end is not part of it.",
          code: "return todo<Memory[]>('m4.3', [{ file, text }])",
        },
      },
      hints: [
        'An imported file is an instruction file like any other, and you are inside the function that handles one. `load` already passes over what is missing or was loaded before.',
        'Start a list with this file, and return it at the hop limit. Match each @ that begins a word. Trim the punctuation, resolve the path, and append what `withImports` returns for it, one hop further on.',
      ],
    },
    {
      id: 'm4.4',
      title: 'Cache marks',
      file: 'context/cache.ts',
      blanks: {
        'cache-marks': {
          brief:
            'Put MARK on the system prompt, as a text block, if there is one, and on the last block of each of the last two user messages. Mark copies: `messages` must not change.',
          code: "return todo<Prompt>('m4.4', { system, messages: [...messages] })",
        },
      },
      hints: [
        'A mark says "keep everything up to here". These message objects are the history itself: if you write on them, how many marks will the fifth request hold?',
        'Pick out the last two user messages. Map over `messages`, and for those two build a new message whose last block is a copy with MARK spread in. Turn `system` into a list of one marked text block.',
      ],
    },
  ],
}
