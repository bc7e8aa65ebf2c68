// Known bugs in e3.
import type { Bug } from '../types.ts'

export const bugs: Bug[] = []
