// /mode: shows or sets the permission mode.
import type { Command } from '../interaction/repl.ts'
import { MODES, type Policy, parseMode } from '../permissions/policy.ts'

export const modeCommand = (policy: Policy): Command => ({
  name: 'mode',
  help: `Show or set the permission mode: ${MODES.join(', ')}`,
  run(args) {
    if (args) policy.mode = parseMode(args)
    return `Mode: ${policy.mode}`
  },
})
