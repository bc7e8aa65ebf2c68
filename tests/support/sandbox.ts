// Whether this machine can confine a command. Some containers have bubblewrap, and forbid its use.
import { spawnSync } from 'node:child_process'
import { TRIAL } from '../../workbook/course/electives/e7.ts'

export const CAN_CONFINE = spawnSync(TRIAL[0], TRIAL.slice(1)).status === 0
