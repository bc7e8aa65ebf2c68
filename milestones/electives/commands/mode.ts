// /mode: shows or sets the permission mode.
import type { Command } from '../interaction/repl.ts'
import { type Policy, parseMode } from '../permissions/policy.ts'

export const modeCommand = (policy: Policy): Command => ({
  name: 'mode',
  help: `Show or set the permission mode: ${policy.modes.join(', ')}`,
  run(args) {
    const mode = args ? parseMode(args) : policy.mode
    if (!policy.modes.includes(mode)) throw new Error(`${mode} mode needs elective e2.`)
    policy.mode = mode
    return `Mode: ${policy.mode}`
  },
})
