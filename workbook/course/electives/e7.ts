// e7: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e7',
  title: 'Sandbox',
  file: 'features/sandbox.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function sandbox(host: Host): Feature {\n  return todo<Feature>('e7', {})\n}",
    },
  },
  hints: ['', ''],
}
