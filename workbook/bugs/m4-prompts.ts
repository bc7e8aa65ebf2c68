// Known bugs in m4: instructions that go missing or come twice, and a cache that never hits.
import type { Bug } from './types.ts'

export const bugs: Bug[] = [
  {
    id: 'instructions-come-twice',
    milestone: 'm4',
    file: 'context/memory.ts',
    find: 'loaded.has(realPath(file))) return undefined\n      loaded.add(realPath(file))',
    replace: 'loaded.has(file)) return undefined\n      loaded.add(file)',
    caughtBy: 'a file that is reached by two paths is loaded once',
    symptom: 'The same instructions are sent twice',
    complaint:
      'I keep one AGENT.md in my dotfiles repository. Whenever I work there, the system prompt holds all of it twice.',
    hints: [
      'Type /memory, and run ls -l on each file that it lists.',
      'Something already keeps a file from being loaded again. How does it tell that two files are the same?',
    ],
    cause:
      'Loaded files were known by the path that led to them, so one file behind a link counted as two.',
    thread: 'https://github.com/anthropics/claude-code/issues/26822',
  },
  {
    id: 'ignores-my-newest-rule',
    milestone: 'm4',
    file: 'context/memory.ts',
    find: 'const text = readText(file)',
    replace: 'const text = readText(file).slice(0, 32_768)',
    caughtBy: 'a long file is loaded to its last line',
    symptom: 'A rule added to AGENT.md has no effect',
    complaint:
      'Our AGENT.md has grown for a year. The model follows the old rules, but none that we have added lately. There is no warning.',
    hints: [
      'Move the new rule to the top of the file. Then compare the size that /memory shows with the real one.',
      'Follow the text from the disk to the prompt, and see where it gets shorter.',
    ],
    cause:
      'The file was truncated at a fixed size with no notice. A limit is fair, but the user must be told when it is reached.',
    thread: 'https://github.com/openai/codex/issues/7138',
  },
  {
    id: 'root-rules-beat-local-ones',
    milestone: 'm4',
    file: 'context/memory.ts',
    find: '...folders.map(firstIn)',
    replace: '...folders.reverse().map(firstIn)',
    caughtBy: 'home comes first, then each folder from the root down',
    symptom: "A package's own instructions lose to the repository's",
    complaint:
      'The root AGENT.md says to use npm, and the one in legacy/ says to use yarn there. Started in legacy/, the model uses npm.',
    hints: [
      'Both files are loaded. Read the system prompt as the model would.',
      'The prompt says which of two instructions wins. What settles their order?',
    ],
    cause:
      'The files were listed from the working folder upward, so the most general came last and had the last word.',
  },
  {
    id: 'nested-import-goes-missing',
    milestone: 'm4',
    file: 'context/memory.ts',
    find: 'resolve(dirname(file), path)',
    replace: 'resolve(repositoryRoot(dirname(file)) ?? dirname(file), path)',
    caughtBy: 'a path starts from the folder of the file that names it',
    symptom: 'Some imports are loaded and others are not',
    complaint:
      'AGENT.md imports docs/style.md, and that works. But style.md imports names.md, which sits beside it, and the model has never heard of it.',
    hints: [
      'Check /memory. Then copy names.md to other folders until it is found.',
      'Print each path that an import is looked for at.',
    ],
    cause:
      "Imports were resolved from the repository's root. For the top file that is the same as its own folder, so the fault showed only one level down.",
  },
  {
    id: 'fails-on-the-fourth-request',
    milestone: 'm4',
    file: 'context/cache.ts',
    find: '{ ...content[last], ...MARK }',
    replace: 'Object.assign(content[last], MARK)',
    caughtBy: 'breakpoints do not pile up in a long conversation',
    symptom: 'Every conversation dies with a 400 after a few requests',
    complaint:
      'The first three requests go well. From the fourth on, the API refuses everything, until I type /clear.',
    hints: [
      'The error says that a request has too many of something. Count them in each request.',
      'Each request adds the right number. Why are the old ones still there?',
    ],
    cause:
      'Cache breakpoints were written on the history itself, so each request carried all the earlier ones. The API takes four at most.',
  },
  {
    id: 'full-price-after-clear',
    milestone: 'm4',
    file: 'context/prompt.ts',
    find: 'where.date',
    replace: 'new Date().toISOString()',
    caughtBy: 'a new conversation in the same place gets the same prompt',
    symptom: 'The first request of a conversation never hits the cache',
    complaint:
      'I use /clear a lot, and our AGENT.md is long. /cost shows it written to the cache afresh each time, though nothing has changed.',
    hints: [
      'Compare the first requests of two conversations, byte by byte.',
      'The cache breakpoints are in the right places. Look at what comes before them.',
    ],
    cause:
      'The system prompt held the time of day. The cache matches a prefix exactly, so one changed digit spoils all that follows it.',
  },
]
