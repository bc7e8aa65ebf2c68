// Known bugs in e7.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
