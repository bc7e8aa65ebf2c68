// Known bugs in e6.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
