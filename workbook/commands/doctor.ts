// `./wb doctor`: checks the set-up, and says how to mend what is wrong.

import type { Command } from '../cli/command.ts'
import { remedyFor, UserError } from '../cli/errors.ts'
import { safe } from '../cli/text.ts'
import { machineChecks } from '../doctor/machine.ts'
import { liveSettings } from '../run/live.ts'

export const command: Command = {
  flags: { live: { help: 'Also send one small request, with a tool, to your real server' } },
  async run({ root, env, out, switches }) {
    const live = switches.has('live') ? liveSettings(root, env) : undefined
    const checks = machineChecks(root, env)
    if (live) {
      const run = async () => (await import('../doctor/live.ts')).checkLive(live)
      checks.push({ name: 'live', run, advice: 'See: ./wb docs live' })
    }
    out.scope('doctor', 'this machine', ...(live ? [`${live.model} at ${live.url}`] : []))

    let code = 0
    for (const { name, run, advice } of checks) {
      out.progress(`Checking ${name}`)
      try {
        out.line(`${out.paint.green('✓')} ${name.padEnd(10)} ${safe(await run())}`)
      } catch (error) {
        const [cause] = (error as Error).message.split('\n')
        out.line(`${out.paint.red('✗')} ${name.padEnd(10)} ${safe(cause)}`)
        const next = error instanceof UserError ? error.next : (remedyFor(error) ?? advice)
        out.line(`${' '.repeat(13)}${next}`)
        code = 1
      }
    }
    if (!live) out.tip('To try a real or local model too: ./wb doctor --live', 'full')
    return code
  },
}
