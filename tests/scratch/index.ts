// The checks of the from-scratch track. Each runs a program as a process, and judges it from outside.

import { checks as s0 } from './s0.ts'
import { checks as s1 } from './s1.ts'
import { checks as s2 } from './s2.ts'
import { checks as s3 } from './s3.ts'
import { checks as s4 } from './s4.ts'
import { checks as s5 } from './s5.ts'
import { checks as s6 } from './s6.ts'
import { checks as s7 } from './s7.ts'
import { checks as s8 } from './s8.ts'
import { checks as s9 } from './s9.ts'
import type { Checks } from './support/index.ts'

/** A task's own checks are short, so that its verdict comes at once. The long ones close the stage. */
function withSweeps(stage: Checks): Checks {
  const [last] = Object.keys(stage).slice(-1)
  const sweeps = Object.values(stage)
    .flatMap((named) => Object.entries(named))
    .flatMap(([name, { sweep }]) => (sweep ? [[`in every situation, ${name}`, sweep]] : []))
  return { ...stage, [last]: { ...stage[last], ...Object.fromEntries(sweeps) } }
}

const stages = [s0, s1, s2, s3, s4, s5, s6, s7, s8, s9]

export const checks: Checks = Object.assign({}, ...stages.map(withSweeps))
