// Lines from a person or a pipe, through node:readline. They wait in a queue until they are read:
// readline's own `question` drops any line that comes while the agent is busy.
import { EventEmitter, once } from 'node:events'
import { createInterface, type Interface, type Key } from 'node:readline'
import type { Io } from './io.ts'

// While this mode is on, the terminal marks where a paste starts and ends.
const MARK_PASTES = '\x1b[?2004h'
const STOP_MARKING = '\x1b[?2004l'

export class Keyboard {
  readonly #readline: Interface
  readonly #news = new EventEmitter()
  #queue: string[] = []
  #pasted: string[] = []
  #pasting = false
  #closed = false

  constructor({ stdin, stdout }: Io, onCtrlC: () => void) {
    const terminal = Boolean(stdin.isTTY && stdout.isTTY)
    const output = terminal ? stdout : undefined
    this.#readline = createInterface({ input: stdin, output, terminal, crlfDelay: Infinity })
    this.#readline.on('line', (line) => this.#receive(line))
    this.#readline.on('SIGINT', () => {
      this.#clearLine()
      onCtrlC()
    })
    // After Ctrl-Z and `fg`, readline stays paused, and the shell has turned marking off.
    this.#readline.on('SIGCONT', () => {
      this.#readline.resume()
      output?.write(MARK_PASTES)
    })
    // Closing the window breaks the terminal. Unheard, that would crash us before we could tidy up.
    this.#readline.on('error', () => this.#end())
    this.#readline.on('close', () => {
      output?.write(`${STOP_MARKING}\n`)
      this.#end()
    })
    stdin.on('keypress', (_text, key?: Key) => {
      if (key?.name === 'paste-start') this.#pasting = true
      if (key?.name === 'paste-end') this.#pasting = false
    })
    output?.write(MARK_PASTES)
  }

  /** The next line, or undefined once input has ended or `signal` has fired. */
  async read(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    if (this.#queue.length === 0 && !this.#closed && !signal.aborted) {
      this.#readline.setPrompt(prompt)
      this.#readline.prompt(true)
      await once(this.#news, 'news', { signal }).catch(() => {})
    }
    return signal.aborted ? undefined : this.#queue.shift()
  }

  /** Like `read`, but nothing that was typed before the question appeared can answer it. */
  async answer(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    if (!this.#readline.terminal) return this.read(prompt, signal)
    const [typedAhead, pasted, draft] = [this.#queue.splice(0), this.#pasted, this.#readline.line]
    this.#clearLine()
    const line = await this.read(prompt, signal)
    this.#queue.unshift(...typedAhead)
    this.#pasted = pasted
    if (!this.#closed) this.#readline.write(draft)
    return line
  }

  /** Draws the prompt again, after something was printed over it. */
  redraw(): void {
    if (!this.#closed) this.#readline.prompt(true)
  }

  close(): void {
    if (!this.#closed) this.#readline.close()
  }

  #clearLine(): void {
    this.#pasted = []
    if (!this.#closed)
      for (const name of ['e', 'u']) this.#readline.write(null, { ctrl: true, name })
  }

  #end(): void {
    this.#closed = true
    this.#news.emit('news')
  }

  #receive(line: string): void {
    this.#readline.setPrompt('')
    this.#pasted.push(line)
    if (this.#pasting) return
    this.#queue.push(this.#pasted.splice(0).join('\n'))
    this.#news.emit('news')
  }
}
