// e8: its brief, blanks and hints.
import type { Task } from '../types.ts'

export const task: Task = {
  id: 'e8',
  title: 'Another provider',
  file: 'features/chat-completions.ts',
  blanks: {
    feature: {
      brief: '',
      code: "import type { Feature, Host } from './feature.ts'\n\nexport function chatCompletions(host: Host): Feature {\n  return todo<Feature>('e8', {})\n}",
    },
  },
  hints: ['', ''],
}
