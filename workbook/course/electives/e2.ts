// e2: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e2',
  title: 'Plan mode',
  file: 'features/plan-mode.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function planMode(host: Host): Feature {\n  return todo<Feature>('e2', {})\n}",
    },
  },
  hints: ['', ''],
}
