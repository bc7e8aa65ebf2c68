// e1: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e1',
  title: 'Approvals that scale',
  file: 'features/approvals.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function approvals(host: Host): Feature {\n  return todo<Feature>('e1', {})\n}",
    },
  },
  hints: ['', ''],
}
