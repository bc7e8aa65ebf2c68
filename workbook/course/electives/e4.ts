// e4: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e4',
  title: 'Skills',
  file: 'features/skills.ts',
  blanks: {
    feature: {
      brief:
        "Find each ~/.agent/skills/NAME/SKILL.md, and a trusted project's .agent/skills/NAME/SKILL.md, which win. List their names and descriptions, from YAML front matter, in the system prompt. The tool `skill({ name })` returns one's body and its folder, and /NAME sends the body as a prompt. The files in a skill's folder can be read with no question. A bad skill is left out with a notice. A skill that is in use outlives compaction.",
      code: "import type { Feature, Host } from './feature.ts'\n\nexport async function skills(host: Host): Promise<Feature> {\n  return todo<Feature>('e4', {})\n}",
    },
  },
  hints: [
    'A skill has three levels, and each has its part of a Feature: the description goes in `system`, the body comes from a tool or a command, and the bundled files need a `judge`. Compaction keeps whatever `pinned` returns, and `pinned` is given the history, which already shows what has been loaded.',
    "List the folders under home and, if `settings.trusted`, under each of `projectFolders(cwd)`. Read each SKILL.md with `readText`, split off the front matter, parse it with `await import('yaml')`, and put the skill in a Map by name, or emit a notice. Begin a skill's text with a heading that gives its name and folder, in the tool's result and in the command's `prompt` (see `fillIn`). In `pinned`, return the skills whose heading is in the messages. In `judge`, turn an `ask` into `allow` if every action is a read whose `realPath` is inside a skill's folder.",
  ],
}
