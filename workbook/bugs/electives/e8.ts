// Known bugs in e8.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
