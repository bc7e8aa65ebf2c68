// e3: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e3',
  title: 'Parallel tool calls',
  file: 'features/parallel.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function parallel(host: Host): Feature {\n  return todo<Feature>('e3', {})\n}",
    },
  },
  hints: ['', ''],
}
