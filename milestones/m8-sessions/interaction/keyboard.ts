// Lines from a person or a pipe, through node:readline. They wait in a queue until they are read:
// readline's own `question` drops any line that comes while the agent is busy.
import { EventEmitter, once } from 'node:events'
import { createInterface, type Interface, type Key } from 'node:readline'
import { type Editing, HISTORY_SIZE } from './editing.ts'
import type { Io } from './io.ts'

// While this mode is on, the terminal marks where a paste starts and ends.
const MARK_PASTES = '\x1b[?2004h'
const STOP_MARKING = '\x1b[?2004l'

export class Keyboard {
  #editing: Editing | undefined
  readonly #history: string[] = []
  readonly #readline: Interface
  readonly #news = new EventEmitter()
  #entered: string[] = []
  #queue: string[] = []
  #pasted: string[] = []
  #pasting = false
  #answering = false
  #closed = false

  constructor({ stdin, stdout }: Io, onCtrlC: () => void) {
    const terminal = Boolean(stdin.isTTY && stdout.isTTY)
    const output = terminal ? stdout : undefined
    this.#readline = createInterface({
      input: stdin,
      output,
      terminal,
      crlfDelay: Infinity,
      history: this.#history,
      historySize: HISTORY_SIZE,
      completer: (line: string) => this.#complete(line),
    })
    // Up should bring back a whole message, and neither one line of a paste nor a "y".
    this.#readline.on('history', () => this.#history.splice(0, Infinity, ...this.#entered))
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
    this.#answering = true
    const line = await this.read(prompt, signal)
    this.#answering = false
    this.#queue.unshift(...typedAhead)
    this.#pasted = pasted
    if (!this.#closed) this.#readline.write(draft)
    return line
  }

  use(editing: Editing): void {
    this.#editing = editing
    this.#entered = editing.history
    this.#history.splice(0, Infinity, ...editing.history)
  }

  /** Draws the prompt again, after something was printed over it. */
  redraw(): void {
    if (!this.#closed) this.#readline.prompt(true)
  }

  close(): void {
    if (!this.#closed) this.#readline.close()
  }

  #complete(line: string): [matches: string[], line: string] {
    // A long paste comes in pieces, and readline takes a tab at the end of one for the Tab key.
    if (this.#pasting) return [[`${line}\t`], line]
    return this.#editing?.complete(line) ?? [[], line]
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
    // Newer versions of readline give a recalled entry's line breaks back as \r.
    this.#pasted.push(line.replaceAll('\r', '\n'))
    if (this.#pasting) return
    const message = this.#pasted.splice(0).join('\n')
    if (this.#readline.terminal && !this.#answering && message.trim()) {
      this.#entered = [...new Set([message, ...this.#entered])]
      this.#history.splice(0, Infinity, ...this.#entered)
      this.#editing?.remember(message)
    }
    this.#queue.push(message)
    this.#news.emit('news')
  }
}
