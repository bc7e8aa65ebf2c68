// Known bugs in e4.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
