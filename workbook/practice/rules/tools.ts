// The practice model's rules for e3, e4 and e5.

import type { Rule } from '../turn.ts'

export const tools: Rule[] = []
