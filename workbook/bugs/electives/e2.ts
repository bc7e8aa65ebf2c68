// Known bugs in e2.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
