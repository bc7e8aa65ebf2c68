// Whether this machine can confine a command. Some containers have bubblewrap, and forbid its use.
import { spawnSync } from 'node:child_process'

const TRIAL = '--unshare-all --unshare-user --ro-bind / / --dev /dev --proc /proc true'.split(' ')

export const CAN_CONFINE = spawnSync('bwrap', TRIAL).status === 0
