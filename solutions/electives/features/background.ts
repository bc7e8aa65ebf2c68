// Background commands: the model starts one, goes on working, reads its new output, and stops it.

// #region e5 feature
import { type ChildProcess, spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import type { Agent } from '../core/agent.ts'
import { agentNote } from '../core/conversation.ts'
import { messageOf } from '../core/errors.ts'
import type { Ask } from '../core/model.ts'
import { defineTool, type Tool, type ToolContext } from '../core/tool.ts'
import { drained, exited, killGroup } from '../lib/processes.ts'
import type { Feature, Host } from './feature.ts'

const MAX_RUNNING = 8
const MAX_COMMAND_CHARS = 10_000
const MAX_UNREAD_CHARS = 10_000
const MAX_WAIT_MS = 600_000

class Job {
  /** How it ended. Undefined while it runs. */
  ending: string | undefined
  /** Has the model been told that it ended? */
  isReported = false
  readonly #shell: ChildProcess
  readonly #ended: Promise<void>
  readonly #news = new EventEmitter()
  #unread = ''
  #dropped = 0

  constructor(command: string, { cwd, env, signal }: ToolContext) {
    // As for bash: no input, and a process group that holds all that the command starts.
    const stdio: ['ignore', 'pipe', 'pipe'] = ['ignore', 'pipe', 'pipe']
    const shell = spawn('bash', ['-c', command], { cwd, env, stdio, detached: true })
    // Always read the pipes. A program whose pipe is full stops until somebody does.
    for (const pipe of [shell.stdout, shell.stderr]) {
      pipe.setEncoding('utf8').on('data', (text: string) => this.#add(text))
    }
    this.#shell = shell
    this.#ended = this.#watch(signal)
  }

  async #watch(interrupt: AbortSignal): Promise<void> {
    const kill = () => killGroup(this.#shell)
    interrupt.addEventListener('abort', kill)
    const ending = await exited(this.#shell).then(
      ({ code, signal }) => (signal ? `Killed by ${signal}.` : `Exit code ${code}.`),
      messageOf,
    )
    interrupt.removeEventListener('abort', kill)
    // The shell may have left children behind, and its last words may still be in the pipes.
    kill()
    await drained(this.#shell)
    this.ending = ending
    this.#news.emit('news')
  }

  /** Keeps the newest output, which is where a server says what has just gone wrong. */
  #add(text: string): void {
    const all = this.#unread + text
    this.#unread = all.slice(-MAX_UNREAD_CHARS)
    this.#dropped += all.length - this.#unread.length
    this.#news.emit('news')
  }

  /** Returns once it has ended, or its unread output holds `text`, or the time is up. */
  async wait(ms: number, text: string | undefined, signal: AbortSignal): Promise<void> {
    let isLate = ms === 0
    const timer = setTimeout(() => {
      isLate = true
      this.#news.emit('news')
    }, ms)
    const hasText = () => text && stripVTControlCharacters(this.#unread).includes(text)
    try {
      while (!isLate && !this.ending && !hasText()) await once(this.#news, 'news', { signal })
    } finally {
      clearTimeout(timer)
    }
  }

  /** What is new since the last read, and whether it still runs. */
  read(): string {
    const note = this.#dropped > 0 ? `[${this.#dropped} older characters were dropped.]\n` : ''
    const text = stripVTControlCharacters(this.#unread).trimEnd() || '(no new output)'
    this.#unread = ''
    this.#dropped = 0
    this.isReported = this.ending !== undefined
    return `${note}${text}\n[${this.ending ?? 'Still running.'}]`
  }

  /** Waits for the end, so that its port is free for the next command. */
  stop(): Promise<void> {
    // Once it has ended, its number may belong to another process.
    if (!this.ending) killGroup(this.#shell)
    return this.#ended
  }
}

type Jobs = Map<string, Job>

const runningIn = (jobs: Jobs): string[] => [...jobs.keys()].filter((key) => !jobs.get(key)?.ending)

function jobTools(jobs: Jobs): Tool[] {
  // No `\w` and no `max`: llama.cpp makes a grammar from each schema, and fails on those.
  const name = z.string().regex(/^[A-Za-z0-9_.:-]{1,40}$/, 'Use one short word, such as dev-server')
  const command = z
    .string()
    .min(1)
    .refine(
      (text) => text.length <= MAX_COMMAND_CHARS,
      `Over ${MAX_COMMAND_CHARS} characters. Write a script, and run that`,
    )
    .describe('A line of bash')

  function find(name: string): Job {
    const job = jobs.get(name)
    if (job) return job
    const known = [...jobs.keys()].join(', ') || 'none, so use bash_start'
    throw new Error(`There is no background command named ${name}. There are: ${known}.`)
  }

  const start = defineTool({
    name: 'bash_start',
    description: `Start a shell command in the background and return at once. Use it for a server, a watcher or a long build; for anything else, use bash.
Do not add & or nohup. Read its output with bash_output, and end it with bash_stop. You will be told if it ends by itself.`,
    risk: 'execute',
    schema: z.object({ command, name: name.describe('A name of your choice, for later calls') }),
    // This one line puts it behind the same rules, hooks and sandbox as bash.
    effects: ({ command }) => [{ shell: command }],
    async execute({ command, name }, ctx) {
      ctx.signal.throwIfAborted()
      const running = runningIn(jobs)
      if (running.includes(name)) {
        throw new Error(`${name} is still running. Use bash_stop first, or choose another name.`)
      }
      if (running.length >= MAX_RUNNING) {
        throw new Error(`Too many are running. Use bash_stop on one of: ${running.join(', ')}.`)
      }
      jobs.set(name, new Job(command, ctx))
      return `Started ${name}. Use bash_output to see how it is doing.`
    },
  })

  const output = defineTool({
    name: 'bash_output',
    description: `Show what a background command has printed since you last looked (the last ${MAX_UNREAD_CHARS} characters at most), and whether it still runs.
Do not poll or sleep. Give wait_ms to wait for it to end, and add until to return as soon as it prints that text.`,
    risk: 'read',
    schema: z.object({
      name,
      wait_ms: z.int().min(0).max(MAX_WAIT_MS).default(0).describe('The longest time to wait'),
      until: z.string().optional().describe('Exact text that ends the wait, such as "listening"'),
    }),
    effects: () => [],
    async execute({ name, wait_ms, until }, ctx) {
      const job = find(name)
      await job.wait(wait_ms, until, ctx.signal)
      return job.read()
    },
  })

  const stop = defineTool({
    name: 'bash_stop',
    description: 'Kill a background command and all that it started, and show its last output.',
    // It can end only what the user has already allowed to start, so it needs no approval.
    risk: 'read',
    schema: z.object({ name }),
    effects: () => [],
    async execute({ name }) {
      const job = find(name)
      await job.stop()
      return job.read()
    },
  })
  return [start, output, stop]
}

/** Tells the model, once, of each command that has ended. */
function reportEndings(agent: Agent, jobs: Jobs): Agent {
  const { conversation, emit } = agent
  function report(): void {
    for (const [name, job] of jobs) {
      if (!job.ending || job.isReported) continue
      job.isReported = true
      // Without its output: a note travels as the user's words, and a program's are not those.
      const text = `The background command ${name} has ended. ${job.ending}`
      conversation.append(agentNote(`${text} Use bash_output for its last output.`))
      emit({ type: 'notice', text })
    }
  }
  // Before the prompt and never just after it: a prompt that fails is rolled back only if it is last.
  report()
  const ask: Ask = (...args) => {
    if (conversation.messages.at(-1)?.content[0].type === 'tool_result') report()
    return agent.ask(...args)
  }
  return { ...agent, ask }
}

export function background(_host: Host): Feature {
  const jobs: Jobs = new Map()
  async function stopAll(): Promise<void> {
    const stopping = [...jobs.values()].map((job) => job.stop())
    jobs.clear()
    await Promise.all(stopping)
  }
  return {
    // A subagent that read the new output would take it away from its parent.
    mainTools: jobTools(jobs),
    agent: (agent) => reportEndings(agent, jobs),
    pinned() {
      const names = runningIn(jobs).join(', ')
      return names && `\n\nBackground commands that are still running: ${names}`
    },
    clear: stopAll,
    close: stopAll,
  }
}
// #endregion
