// Waits for the grader to end, however it ends, then kills what is left in its folder and removes it.

import { rmSync } from 'node:fs'
import { killAllIn } from './strays.js'

const [folder] = process.argv.slice(2)

process.stdin.resume().on('close', () => {
  killAllIn(folder)
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
})
