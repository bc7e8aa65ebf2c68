// Runs an agent on the fake API with nobody watching, and stops it if it would never end.

import type { ChildProcess } from 'node:child_process'
import { PassThrough, Readable } from 'node:stream'
import { createFake } from '../fake/api.ts'
import type { Exchange, FakeOptions } from '../fake/types.ts'
import { type Launch, runAgent } from './agent.ts'

const TIME_LIMIT_MS = 60_000
const MAX_REQUESTS = 200
const KEPT_CHARS = 20_000

export const INTERRUPTED = 'was interrupted'
export const BLANK = /^Task \S+ is not written yet\..*$/gm

export interface Unattended
  extends Pick<Launch, 'agent' | 'argv' | 'cwd' | 'env' | 'home' | 'settings'>,
    Pick<FakeOptions, 'respond' | 'window'> {
  /** Piped in, one a line. */
  prompts?: string[]
}

export interface Ended {
  exchanges: Exchange[]
  /** The end of stdout, and of stderr. */
  output: string
  errors: string
  /** Follows "The agent", as in `exited with code 1`. */
  failure?: string
}

export async function runUnattended(run: Unattended): Promise<Ended> {
  const { respond, window, prompts = [], ...launch } = run
  const printed = { output: '', errors: '' }
  let agent: ChildProcess | undefined
  let failure: string | undefined
  function stop(reason: string): void {
    failure ??= reason
    agent?.kill('SIGKILL')
    // A process that it started may still hold these open.
    for (const pipe of [agent?.stdout, agent?.stderr]) pipe?.destroy()
  }
  const keep = (name: keyof typeof printed) =>
    new PassThrough({ encoding: 'utf8' }).on('data', (text: string) => {
      printed[name] = (printed[name] + text).slice(-KEPT_CHARS)
    })
  const interrupt = () => stop(INTERRUPTED)
  const fake = createFake({
    respond,
    window,
    onExchange() {
      if (fake.exchanges.length >= MAX_REQUESTS) stop(`was stopped after ${MAX_REQUESTS} requests`)
    },
  })
  const timer = setTimeout(stop, TIME_LIMIT_MS, `did not finish in ${TIME_LIMIT_MS / 1000} seconds`)
  // To the agent, Ctrl-C ends one turn. Here it must end the whole command.
  process.on('SIGINT', interrupt)
  try {
    const code = await runAgent({
      ...launch,
      server: fake,
      stdin: Readable.from(prompts.map((prompt) => `${prompt}\n`)),
      stdout: keep('output'),
      stderr: keep('errors'),
      onStart: (child) => {
        agent = child
      },
    })
    if (code !== 0) failure ??= `exited with code ${code}`
  } finally {
    clearTimeout(timer)
    process.off('SIGINT', interrupt)
  }
  const exchanges = fake.exchanges.filter(({ endpoint }) => endpoint === 'messages')
  if (!exchanges.some(({ reply }) => reply)) failure ??= 'got no reply to any request'
  return { exchanges, ...printed, failure }
}
