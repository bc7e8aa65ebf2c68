// /mode: shows or sets the permission mode.

import type { Command } from '../interaction/repl.ts'
import type { Screen } from '../interaction/screen.ts'
import { MODES, type Policy, parseMode } from '../permissions/policy.ts'

export function modeCommand(policy: Policy, screen: Screen): Command {
  return {
    name: 'mode',
    help: `Show or set the permission mode: ${MODES.join(', ')}`,
    run(args) {
      if (args) policy.mode = parseMode(args)
      screen.print(`Mode: ${policy.mode}`)
    },
  }
}
