// The practice model's rules for e8.

import type { Rule } from '../turn.ts'

export const provider: Rule[] = []
