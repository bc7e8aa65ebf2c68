// Writes the short README that opens each folder under milestones/ and solutions/.

import { pageOf } from '../course/index.ts'
import type { Milestone } from '../course/types.ts'

export function readmeOf(
  milestone: Milestone,
  kind: 'starter' | 'solution',
  newFiles: string[],
): string {
  const { id, title, summary, tasks, ideas = [], changes, removes = [] } = milestone
  const link = (path: string) => `[${path}](${path})`
  const list = (label: string, items: string[]) =>
    items.length > 0 ? [`- ${label}: ${items.join(', ')}`] : []
  const lesson = `[the lesson](../../${pageOf(milestone)})`
  const holdsIdea = (path: string) =>
    ideas.includes(path) || tasks.some(({ file }) => file === path)
  const flag = kind === 'solution' ? ' --solution' : ''

  return [
    `# ${id}: ${title}`,
    '',
    summary,
    '',
    kind === 'starter'
      ? `This is your copy. Read ${lesson}, then write each task between its \`#region\` markers.`
      : `This is the reference, with every task written. Try ${lesson} before you read it.`,
    '',
    '| Task | What | File |',
    '|---|---|---|',
    ...tasks.map((task) => `| ${task.id} | ${task.title} | ${link(task.file)} |`),
    '',
    ...list('New, and worth reading for the idea', newFiles.filter(holdsIdea).map(link)),
    ...list(
      milestone.isElective
        ? "Given code. Read the files that your elective's page names"
        : 'New plumbing, which you can skip',
      newFiles.filter((path) => !holdsIdea(path)).map(link),
    ),
    ...list('Changed', changes.map(link)),
    ...list('Removed', removes),
    '',
    "From the workbook's folder:",
    '',
    '```sh',
    `./wb check ${id}${flag}`,
    `./wb run ${id}${flag}`,
    '```',
    '',
    `<!-- Made ${kind === 'solution' ? 'by `npm run sync` ' : ''}from workbook/course. -->`,
    '',
  ].join('\n')
}
