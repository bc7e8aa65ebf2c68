// e7: its brief, blanks and hints.
import type { Task } from '../types.ts'

/** It succeeds only where bubblewrap is installed, and may make namespaces. */
export const TRIAL =
  'bwrap --unshare-all --unshare-user --ro-bind / / --dev /dev --proc /proc true'.split(' ')

export const task: Task = {
  id: 'e7',
  title: 'Sandbox',
  file: 'features/sandbox.ts',
  needs: {
    programs: { linux: ['bwrap'] },
    trial: TRIAL,
    advice:
      'On Linux or WSL 2, install bubblewrap (sudo apt install bubblewrap) and allow user namespaces. On macOS, use a Linux virtual machine. docs/electives/e7-sandbox.md has the details.',
  },
  blanks: {
    feature: {
      brief:
        "With --sandbox, run each command in bubblewrap: it writes only in the project, never to the agent's settings or .git, and has no network. Such a command needs no question, but deny rules still hold. A call with `unsandboxed: true` runs outside, and is always asked about. If the sandbox does not work, refuse to start. Without the flag, change nothing.",
      code: "import type { Feature, Host } from './feature.ts'\n\nexport async function sandbox(host: Host): Promise<Feature> {\n  return todo<Feature>('e7', {})\n}",
    },
  },
  hints: [
    'There are two halves, and they must agree. A `tool` middleware rewrites `command` so that it runs inside bwrap. It is inside the gate, so the rules still judge the command as the model wrote it. A `judge` middleware drops the question for exactly those calls. Get a bwrap line working in your own shell first.',
    "1. Without `options.sandbox`, return {}. 2. Build bwrap's arguments: unshare everything, mount / read-only, add /dev, /proc and an empty /tmp, then `keptInTmp`, then the project writable, then `mounts()`. 3. Run `true` in it once, and throw `cannotStart` if that fails. 4. For a tool that `takesCommand`, add `unsandboxed` to its schema, give it a `preview`, and wrap its command with `shellLine`. 5. In the judge, go by `whereItRuns`: inside counts as allowed; outside is asked about, unless it is denied. 6. Return `implements: 'sandbox'`, and call `tidy` in `close`.",
  ],
}
