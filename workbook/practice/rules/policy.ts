// The practice model's rules for e1 and e2.

import type { Rule } from '../turn.ts'

export const policy: Rule[] = []
