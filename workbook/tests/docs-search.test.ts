// `./wb docs`: a few words find a section, and no search opens a folded solution.

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeAtomic } from '../files.ts'
import { runWb, scratchFolder } from './cli.ts'

const LESSON = `# The loop

An agent is a loop. It mentions the cache once.

## The tasks

### m1.1 Write it

Ask, act, append.

\`\`\`sh
# not a heading
\`\`\`

<details><summary>The answer</summary>

### Spoiler

zebra
</details>

## Prompt caching

${Array.from({ length: 80 }, (_, i) => `Line ${i + 1} on the cache.`).join('\n')}
`

function docs(words: string, save = (text: string) => text) {
  const root = scratchFolder()
  writeAtomic(join(root, 'docs/lessons/m1-loop.md'), save(LESSON))
  return runWb(root, `docs ${words}`)
}

test('the best section is printed in a window, with the commands for the rest', async () => {
  const { stdout, stderr } = await docs('how does CACHING work')
  expect(stdout).toMatch(/^docs · lessons\/m1-loop · Prompt caching/)
  expect(stdout).toMatch(/Line 50 .*\n… 30 more lines\n\nAlso:\n.*m1-loop:the-loop/)
  const words = /\.\/wb docs (.*)/.exec(stderr)?.[1] ?? ''
  expect((await docs(words)).stdout).toContain('Line 80')
})

test('a task id finds its section, with the fold closed unless --raw is given', async () => {
  const { stdout } = await docs('m1.1')
  expect(stdout).toMatch(/# not a heading[\s\S]*\(folded: The answer\)\n$/)
  expect((await docs('m1.1 --raw')).stdout).toContain('zebra')
  expect((await docs('zebra')).stderr).toContain('No section mentions "zebra"')
  expect((await docs('m1.1', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`)).stdout).toBe(
    stdout,
  )
})

test('no words list the pages, a milestone its sections, and a slip is forgiven', async () => {
  expect((await docs('')).stdout).toContain('lessons/m1-loop  The loop')
  expect((await docs('m1')).stdout).toContain('./wb docs lessons/m1-loop:m1.1-write-it')
  expect((await docs('cahcing')).stderr).toContain('Reading "cahcing" as caching')
})
