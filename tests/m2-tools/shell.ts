// Runs the bash tool with no agent around it, and sees what it leaves behind.
import { getEventListeners } from 'node:events'
import { exportsOf, settled } from '../support/exports.ts'

/** Runs the tool alone. `text` is what it returned or threw. */
export async function runTool(app, command: string, timeout_ms: number, more = {}) {
  const { bashTool } = await exportsOf('tools/bash.ts')
  const ctx = { cwd: app.dir, env: process.env, signal: new AbortController().signal, ...more }
  const { value, error } = await settled(bashTool.execute({ command, timeout_ms }, ctx))
  return { text: value ?? error.message, listeners: getEventListeners(ctx.signal, 'abort').length }
}
/** From m7 the tool needs more in its context than `runTool` gives it. */
export const ALONE = { until: 'm7' }

/** These are the timers that keep a process alive. The tests have one or two of their own. */
export const timers = () =>
  process.getActiveResourcesInfo().filter((each) => each === 'Timeout').length
