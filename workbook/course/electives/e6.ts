// e6: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e6',
  title: 'Web fetch and prompt injection',
  file: 'features/web-fetch.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function webFetch(host: Host): Feature {\n  return todo<Feature>('e6', {})\n}",
    },
  },
  hints: ['', ''],
}
