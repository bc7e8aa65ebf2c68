// Skills: folders of instructions. The model always sees their descriptions, and loads the rest
// when a task calls for it.

import { todo } from '../todo.ts'

// #region e4 feature
// Find each ~/.agent/skills/NAME/SKILL.md, and a trusted project's .agent/skills/NAME/SKILL.md,
// which win. List their names and descriptions, from YAML front matter, in the system prompt. The
// tool `skill({ name })` returns one's body and its folder, and /NAME sends the body as a prompt.
// The files in a skill's folder can be read with no question. A bad skill is left out with a
// notice. A skill that is in use outlives compaction.
import type { Feature, Host } from './feature.ts'

export async function skills(host: Host): Promise<Feature> {
  return todo<Feature>('e4', {})
}
// #endregion
