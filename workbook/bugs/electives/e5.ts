// Known bugs in e5.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
