// `./wb upgrade`: brings a learner's work into a newer workbook.

import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Cli, Command } from '../cli/command.ts'
import { UserError } from '../cli/errors.ts'
import { plural, safe } from '../cli/text.ts'
import { withTemporaryFolder } from '../temporary.ts'
import type { Plan } from '../upgrade/folders.ts'
import { planFromCopy, planImportsOnly } from '../upgrade/plan.ts'
import { conflictsIn, isMerging, planFromPull, stage } from '../upgrade/pull.ts'
import { copyBackups } from '../upgrade/state.ts'
import { pending, refuseIfCutShort } from '../work/backups.ts'
import { applyAndList } from '../work/report.ts'

export const command: Command = {
  flags: {
    from: { value: 'DIR', help: 'Bring the work of this older workbook, which is left as it is' },
  },
  async run(cli) {
    const { root, cwd, out, values } = cli
    refuseIfCutShort(root)
    if (values.from) {
      const from = olderCopy(root, resolve(cwd, values.from))
      out.scope('upgrade', `your work in ${values.from}`)
      const plan = planFromCopy(root, from)
      copyBackups(root, from)
      apply(cli, plan, `All of it is still in ${values.from}.`)
      out.tip('\nSee that it still passes: ./wb check --all')
      return 0
    }
    if (!isMerging(root)) {
      out.scope('upgrade', 'your imports, as no pull is waiting')
      apply(cli, planImportsOnly(root), '')
      out.tip("To bring an older copy's work: ./wb upgrade --from DIR")
      return 0
    }

    out.scope('upgrade', 'your last commit, into what you pulled')
    const plan = await withTemporaryFolder('wb-upgrade-', (folder) => planFromPull(root, folder))
    apply(cli, plan, 'All of it is still in your last commit: git show HEAD:FILE')
    stage(root, [...plan.changes.keys()])
    const open = conflictsIn(root)
    if (open.length === 0) {
      out.tip(
        '\nSee that it still passes: ./wb check --all\nThen finish the pull: git commit --no-edit',
      )
      return 0
    }
    out.line(
      safe(
        `\nThese conflicts are outside the milestones, and are yours to settle:\n  ${open.join('\n  ')}`,
      ),
    )
    out.tip('Edit each and git add it. Then finish the pull: git commit --no-edit')
    return 1
  },
}

function olderCopy(root: string, given: string): string {
  if (!existsSync(join(given, 'milestones'))) {
    throw new UserError(
      existsSync(given) ? `${given} holds no milestones folder.` : `There is no folder ${given}.`,
      'Give --from your older workbook: the folder that holds wb and milestones. Unpack a ZIP first.',
    )
  }
  if (realpathSync(given) !== realpathSync(root)) return given
  throw new UserError(
    '--from names this workbook itself.',
    'Run this in the new copy, and name the older one.',
  )
}

function apply(cli: Cli, { changes, moved, lost }: Plan, whereItIs: string): void {
  const { root, out } = cli
  const needed = pending(root, changes)
  if (needed.size === 0) out.line('There is nothing to change.')
  else {
    const backup = applyAndList(cli, needed, { command: 'upgrade', target: 'upgrade' })
    out.line(`Changed ${plural(needed.size, 'file')}. To undo that: ./wb restore ${backup}`)
  }
  for (const [heading, remarks] of [
    ['Kept, in a new place:', moved],
    ['Could not be kept:', lost],
  ] as const) {
    if (remarks.length > 0) out.line(`\n${out.paint.bold(heading)}`)
    for (const { path, what } of remarks) out.line(safe(`  ${path}: ${what}`))
  }
  if (lost.length > 0 && whereItIs) out.line(safe(whereItIs))
}
