// Known bugs in e1.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
