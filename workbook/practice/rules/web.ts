// The practice model's rules for e6 and e7.

import type { Rule } from '../turn.ts'

export const web: Rule[] = []
