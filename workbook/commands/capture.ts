// `./wb capture`: keeps a finished milestone's tasks as the second solution that `verify` grades.

import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Command } from '../cli/command.ts'
import { UserError } from '../cli/errors.ts'
import { resolveForWrite } from '../cli/ids.ts'
import { readText, writeAtomic } from '../files.ts'
import { isUntouched, regionsOf } from '../grader/blanks.ts'
import { captured, secondFile } from '../verify/second-solution.ts'

export const command: Command = {
  maxArgs: 1,
  flags: {
    dir: { value: 'DIR', help: 'Take the code from another copy of the workbook' },
    force: { help: 'Replace what is already stored' },
  },
  async run({ root, cwd, args, values, switches, out }) {
    if (!args[0])
      throw new UserError('capture needs a milestone or a task.', 'Try: ./wb capture m2')
    const { id, milestone, task } = resolveForWrite(args[0], 'capture')
    const folder = join(
      values.dir ? resolve(cwd, values.dir) : root,
      'milestones',
      milestone.folder,
    )

    const files = (task ? [task] : milestone.tasks).map((each) => {
      const attempt = readText(join(folder, each.file)) ?? ''
      if (regionsOf(each, attempt).length === 0 || isUntouched(each, attempt)) {
        throw new UserError(
          `${each.id} is not written in ${join(folder, each.file)}, so nothing was stored.`,
          'Finish it first, between its markers, or name another copy with --dir.',
        )
      }
      const path = secondFile(each)
      if (existsSync(join(root, path)) && !switches.has('force')) {
        throw new UserError(`${path} exists, so nothing was stored.`, 'To replace it, add --force.')
      }
      const reference = readText(join(root, 'solutions', milestone.folder, each.file)) ?? ''
      return { path, text: captured(each, reference, attempt) }
    })

    out.scope('capture', id, values.dir ? `the code in ${values.dir}` : 'your code')
    for (const { path, text } of files) {
      writeAtomic(join(root, path), text)
      out.line(`stored ${path}`)
    }
    out.tip(`Now grade it: npm run verify -- second ${milestone.id}`)
    return 0
  },
}
