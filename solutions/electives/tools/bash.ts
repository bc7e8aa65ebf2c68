// bash: runs one command in a fresh shell, and gives a true account of how it went.
import { spawn } from 'node:child_process'
import { z } from 'zod'
import { defineTool, type ToolContext } from '../core/tool.ts'
import { drained, type Exit, exited, killGroup } from '../lib/processes.ts'
import { Output } from './output.ts'
import { LAST_FAILURE, saveOutput } from './saved-output.ts'

const DEFAULT_TIMEOUT_MS = 120_000
export const MAX_TIMEOUT_MS = 600_000
/** Linux takes no argument longer than 128 KiB. */
const MAX_COMMAND_BYTES = 128_000
const fitsInArgument = (line: string): boolean => Buffer.byteLength(line) <= MAX_COMMAND_BYTES
const TOO_LONG = `Over ${MAX_COMMAND_BYTES} bytes is too long. Write a script file, and run that`

type Ending = Exit & { timedOut: boolean }

/** Runs `command` until it ends, times out or is interrupted. What it prints goes to `output`. */
async function runShell(
  command: string,
  timeoutMs: number,
  output: Output,
  ctx: ToolContext,
): Promise<Ending> {
  // #region m2.2 bash
  const shell = spawn('bash', ['-c', command], {
    cwd: ctx.cwd,
    env: ctx.env,
    // Nobody will type, so a command that reads its input must find the end at once.
    stdio: ['ignore', 'pipe', 'pipe'],
    // A process group of its own lets us kill the shell's children with it.
    detached: true,
  })
  output.collect(shell.stdout)
  output.collect(shell.stderr)

  let timedOut = false
  const stop = () => killGroup(shell)
  const timer = setTimeout(() => {
    timedOut = true
    stop()
  }, timeoutMs)
  ctx.signal.addEventListener('abort', stop)
  try {
    return { ...(await exited(shell)), timedOut }
  } finally {
    clearTimeout(timer)
    ctx.signal.removeEventListener('abort', stop)
    stop()
    await drained(shell)
  }
  // #endregion
}

function failureOf({ code, signal, timedOut }: Ending, timeoutMs: number): string | undefined {
  if (timedOut) return `Timed out after ${timeoutMs} ms. Run less, or raise timeout_ms.`
  if (signal) return `Killed by ${signal}.`
  return code === 0 ? undefined : `Exit code ${code}.`
}

export const bashTool = defineTool({
  name: 'bash',
  description: `Run a shell command, such as a test, a build or git. To read, search or change files, use the file tools.
Each call gets a fresh shell in the working folder, so cd and variables do not carry over.
It has no input, and anything left in the background is killed when the command ends.
Of a long output, only the start and the end are shown, with the path of a file that holds the rest.`,
  risk: 'execute',
  schema: z.object({
    command: z.string().min(1).refine(fitsInArgument, TOO_LONG).describe('A line of bash'),
    timeout_ms: z.int().min(1).max(MAX_TIMEOUT_MS).default(DEFAULT_TIMEOUT_MS),
  }),
  effects: ({ command }) => [{ shell: command }],
  async execute({ command, timeout_ms }, ctx) {
    // An abort listener never hears of an abort that came before it.
    ctx.signal.throwIfAborted()
    const output = new Output(ctx.maxOutput)
    const failure = failureOf(await runShell(command, timeout_ms, output, ctx), timeout_ms)
    const file = output.isCut ? saveOutput(ctx.outputDir, command, output.whole) : undefined
    if (failure) saveOutput(ctx.outputDir, command, `${output.whole}\n[${failure}]`, LAST_FAILURE)
    const text = output.toString(file).trimEnd()
    if (failure) throw new Error(`${text}\n[${failure}]`.trimStart())
    return text
  },
})
