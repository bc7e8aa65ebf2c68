// e5: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e5',
  title: 'Background commands',
  file: 'features/background.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function background(host: Host): Feature {\n  return todo<Feature>('e5', {})\n}",
    },
  },
  hints: ['', ''],
}
