// The stages of the from-scratch track.

import type { Stage } from '../types.ts'
import { stage as s0 } from './s0.ts'
import { stage as s1 } from './s1.ts'
import { stage as s2 } from './s2.ts'
import { stage as s3 } from './s3.ts'
import { stage as s4 } from './s4.ts'
import { stage as s5 } from './s5.ts'
import { stage as s6 } from './s6.ts'
import { stage as s7 } from './s7.ts'
import { stage as s8 } from './s8.ts'
import { stage as s9 } from './s9.ts'

export const STAGES: Stage[] = [s0, s1, s2, s3, s4, s5, s6, s7, s8, s9]
