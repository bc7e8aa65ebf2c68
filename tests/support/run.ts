// One run of an agent against a fake of its own: what it sent, what it printed, and its keyboard.
import inspector from 'node:inspector'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { resultsOf, type ToolResult } from '../../workbook/fake/read.ts'
import type { ApiRequest, Exchange, Refusal } from '../../workbook/fake/types.ts'
import type { Driver, Launch, Signal } from './driver.ts'
import { type Guard, verdict } from './guard.ts'

/** Far longer than anything takes. It is here to name what never came, before vitest times out. */
const PATIENCE_MS = 40_000
const GRACE_MS = 3000
const PROMPT = /(^|[\r\n])> $/

type Wanted = string | RegExp | (() => boolean)

export class Run {
  stdout = ''
  stderr = ''
  /** Both streams, in the order they were written. */
  output = ''
  exitCode: number | undefined
  readonly exchanges: Exchange[]
  readonly #guard: Guard
  readonly #driver: Driver
  readonly #tty: boolean
  #ended = false
  /** Where `output` stood when a key was last pressed. */
  #mark = 0
  #cue: { text: string; act: () => void } | undefined

  constructor(
    exchanges: Exchange[],
    guard: Guard,
    tty: boolean,
    start: (onOutput: Launch['onOutput']) => Driver,
  ) {
    this.exchanges = exchanges
    this.#guard = guard
    this.#tty = tty
    this.#driver = start((stream, text) => {
      this[stream] += text
      this.output += text
      const cue = this.#cue
      if (!cue || !this.#recent().includes(cue.text)) return
      this.#cue = undefined
      cue.act()
    })
    this.#driver.exited
      .then((code) => {
        this.exitCode = code
      }, guard.fail)
      .finally(() => {
        this.#ended = true
      })
  }

  /** Every request for a reply, the refused and the failed ones too. */
  get requests(): ApiRequest[] {
    return this.exchanges
      .filter((each) => each.endpoint !== 'count_tokens')
      .map((each) => each.request)
  }

  get lastRequest(): ApiRequest {
    const request = this.requests.at(-1)
    if (!request) throw new Error('Wanted a request to the model, but the agent sent none.')
    return request
  }

  get refusals(): Refusal[] {
    return this.exchanges.flatMap((each) => each.refusal ?? [])
  }

  /** Every tool result that the model was sent, once each, as it first saw it. */
  get results(): ToolResult[] {
    const byId = new Map<string, ToolResult>()
    for (const { request, refusal } of this.exchanges) {
      if (refusal && refusal.rule !== 'too-long') continue
      for (const result of resultsOf(request)) byId.set(result.id, byId.get(result.id) ?? result)
    }
    return [...byId.values()]
  }

  /** `output` without colours and cursor movements. */
  get screen(): string {
    return stripVTControlCharacters(this.output)
  }

  get pid(): number | undefined {
    return this.#driver.pid
  }

  /** Sends keys as they are. */
  press(keys: string | Buffer): void {
    this.#mark = this.output.length
    this.#driver.write(keys)
  }

  /** Types a line and presses Enter, without waiting. */
  type(line: string): void {
    this.press(line + (this.#tty ? '\r' : '\n'))
  }

  /** Types a line, waits for the next prompt, and returns what appeared (the echo included). */
  async send(line: string): Promise<string> {
    this.type(line)
    return this.prompt()
  }

  /** Waits for the `> ` prompt, and returns what has appeared since the last key. */
  async prompt(): Promise<string> {
    await this.#until('the "> " prompt', () => PROMPT.test(this.#recent()))
    return this.#recent()
  }

  /** Waits for text to appear since the last key, or for a condition to hold. */
  async waitFor(wanted: Wanted): Promise<void> {
    if (typeof wanted === 'function') return this.#until(`${wanted}`, wanted)
    if (typeof wanted !== 'string')
      return this.#until(`${wanted}`, () => wanted.test(this.#recent()))
    return this.#until(JSON.stringify(wanted), () => this.#recent().includes(wanted))
  }

  /** Ctrl-C. */
  interrupt(): void {
    this.#mark = this.output.length
    this.#driver.interrupt()
  }

  /** SIGINT at the very moment that `text` is printed, before an agent in this process goes on. */
  interruptAt(text: string): void {
    this.#cue = { text, act: () => this.signal('SIGINT') }
  }

  signal(signal: Signal | 'SIGKILL'): void {
    this.#driver.signal(signal)
  }

  /** Ends the input and waits for the agent to exit. */
  close(): Promise<this> {
    this.#driver.endInput()
    return this.exit()
  }

  async exit(): Promise<this> {
    await this.#until('the agent to exit', () => this.#ended)
    return this
  }

  /** For the end of a test. An agent in this process that ignores it is left without a server. */
  async shutDown(): Promise<void> {
    if (this.#ended) return
    this.#driver.signal('SIGTERM')
    if (!this.pid) this.#driver.endInput()
    for (let waited = 0; !this.#ended && waited < GRACE_MS; waited += 10) await sleep(10)
    if (!this.#ended && this.pid) this.#driver.signal('SIGKILL')
  }

  #recent(): string {
    return stripVTControlCharacters(this.output.slice(this.#mark))
  }

  async #until(what: string, holds: () => boolean): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS
    for (;;) {
      if (this.#guard.failure) throw this.#guard.failure
      if (holds()) return
      if (this.#ended) throw new Error(`Waited for ${what}, but the agent exited.`)
      // Under a debugger, the time may have been spent at a breakpoint.
      if (Date.now() > deadline && !inspector.url())
        throw verdict(`Waited for ${what}, but that never finished.`, 'NeverFinished')
      await sleep(2)
    }
  }
}
