// One trial: an agent does one job in a fresh project, within limits, and the job is checked.

import type { ChildProcess } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { PassThrough } from 'node:stream'
import { UserError } from '../cli/errors.ts'
import { createFake } from '../fake/api.ts'
import type { Exchange } from '../fake/types.ts'
import { errorResponse } from '../fake/wire.ts'
import { writeFiles } from '../files.ts'
import { practiceModel } from '../practice/model.ts'
import { type Runnable, runAgent } from '../run/agent.ts'
import { DEFAULT_MODEL, type Live } from '../run/live.ts'
import { createRelay } from '../run/relay.ts'
import { type Scratch, withScratch } from '../run/scratch.ts'
import { countedIn } from '../trace/steps.ts'
import { isDone } from './check.ts'
import { type Job, withCode } from './jobs.ts'
import type { Setup, Trial } from './results.ts'

const GRACE_MS = 3000
const SHOWN_CHARS = 600
/** A key, a bill, a name, a rate limit or an outage. None of them says anything of the agent. */
const SERVER_TROUBLE = [401, 402, 403, 404, 429, 502, 503, 504, 529]
export const RESUME = 'Finished trials are kept. The same command goes on from here.'

export interface Bench {
  agent: Runnable
  setup: Setup
  live: Live | undefined
  env: NodeJS.ProcessEnv
  sandbox: boolean
}

type Measured = Omit<Trial, 'job' | 'round'>
type Ending = { exitCode: number; requests: number; stderr: string; limit?: Trial['outcome'] }

/** Throws, and so counts for nothing, if the agent never had a fair try. */
export function runTrial(
  bench: Bench,
  template: Job,
  record: (exchange: Exchange) => void,
): Promise<Measured> {
  const job = withCode(template, String(randomInt(100_000, 1_000_000)))
  return withScratch(async (scratch) => {
    const { project } = scratch
    writeFiles(project, new Map(Object.entries(job.files)))
    const exchanges: Exchange[] = []
    const started = performance.now()
    const ending = await attempt(bench, job.prompt, scratch, (exchange) => {
      exchanges.push(exchange)
      record(exchange)
    })
    const seconds = Math.round((performance.now() - started) / 100) / 10
    assertFair(ending, exchanges.at(-1))

    const replies = exchanges.flatMap(({ reply }) => reply ?? [])
    const texts = replies.at(-1)?.content.map((block) => (block.type === 'text' ? block.text : ''))
    const left = {
      answer: texts?.join('\n') ?? '',
      project,
      PATH: bench.env.PATH,
      sandbox: bench.sandbox,
    }
    const failure = ending.limit ?? (ending.exitCode === 0 ? undefined : 'error')
    return {
      outcome: failure ?? ((await isDone(job, left)) ? 'passed' : 'wrong'),
      requests: ending.requests,
      inputTokens: replies.reduce((sum, { usage }) => sum + countedIn(usage), 0),
      outputTokens: replies.reduce((sum, { usage }) => sum + (usage?.output_tokens ?? 0), 0),
      seconds,
    }
  })
}

/** The limits are kept here, and not by a flag, so that they hold for any agent. */
async function attempt(
  { agent, setup, live, env }: Bench,
  prompt: string,
  { project, home }: Scratch,
  onExchange: (exchange: Exchange) => void,
): Promise<Ending> {
  const ending: Ending = { exitCode: 0, requests: 0, stderr: '' }
  const relay = live && createRelay(live, onExchange)
  const model = relay ?? createFake({ respond: practiceModel, onExchange })
  async function handle(request: Request): Promise<Response> {
    if (ending.requests === setup.maxRequests) {
      ending.limit ??= 'max-requests'
      return errorResponse(400, 'This trial has used all of its requests.')
    }
    ending.requests++
    return model.handle(request)
  }
  const timers: NodeJS.Timeout[] = []
  function onStart(child: ChildProcess): void {
    const ms = setup.timeoutSeconds * 1000
    const askToEnd = (): void => {
      ending.limit ??= 'timeout'
      child.kill('SIGTERM')
    }
    const end = (): void => {
      child.kill('SIGKILL')
      // A command that outlives the agent would hold these open.
      for (const stream of child.stdio) stream?.destroy()
    }
    timers.push(setTimeout(askToEnd, ms), setTimeout(end, ms + GRACE_MS))
  }
  const stderr = new PassThrough().on('data', (chunk) => {
    ending.stderr = (ending.stderr + chunk).slice(-SHOWN_CHARS)
  })
  ending.exitCode = await runAgent({
    agent,
    argv: [...setup.flags, '-p', prompt],
    cwd: project,
    home,
    env,
    server: { handle },
    settings: relay
      ? { [`${live.provider}_API_KEY`]: relay.pass, [`${live.provider}_MODEL`]: live.model }
      : { ANTHROPIC_MODEL: DEFAULT_MODEL },
    stdin: new PassThrough().end(),
    stdout: new PassThrough().resume(),
    stderr,
    onStart,
  }).finally(() => timers.forEach(clearTimeout))
  return ending
}

function assertFair({ requests, stderr }: Ending, last: Exchange | undefined): void {
  if (requests === 0) {
    throw new UserError(
      `The agent sent no request.\n${stderr}`.trim(),
      'Check it with ./wb run. It must take its prompt from -p.',
    )
  }
  const fault = last?.fault
  if (fault?.kind === 'status' && SERVER_TROUBLE.includes(fault.status)) {
    throw new UserError(`The server answered ${fault.status}: ${fault.message}`, RESUME)
  }
}
