// e4: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e4',
  title: 'Skills',
  file: 'features/skills.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function skills(host: Host): Feature {\n  return todo<Feature>('e4', {})\n}",
    },
  },
  hints: ['', ''],
}
