// Everything that a person sees. Answers go to stdout and the rest to stderr, so pipes stay clean.
import { styleText } from 'node:util'
import type { Emit } from '../core/events.ts'
import { describeCall, describeResult } from './activity.ts'
import type { Io } from './io.ts'

type Style = 'reset' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan'

const COLOURS: Record<string, Style> = { '+': 'green', '-': 'red' }

/** A terminal obeys control characters, so in text from outside we show them instead. */
export function printable(text: string): string {
  const controls = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu
  const symbolFor = (code: number) => (code < 32 ? String.fromCharCode(0x2400 + code) : '\ufffd')
  return text.replaceAll('\r\n', '\n').replace(controls, (found) => symbolFor(found.charCodeAt(0)))
}

export class Screen {
  lastPreview = ''
  readonly #io: Io
  #midLine = false

  constructor(io: Io) {
    this.#io = io
  }

  show: Emit = (event) => {
    if (event.type === 'text') this.#stream(event.text)
    if (event.type === 'notice') this.note(event.text, 'yellow')
    const width = this.#io.stderr.columns || undefined
    if (event.type === 'call') this.note(describeCall(event.call, width), 'cyan')
    if (event.type === 'result')
      this.note(describeResult(event.result, width), event.result.is_error ? 'red' : 'dim')
  }

  /** Lines that the person asked for. */
  print(text: string): void {
    this.endLine()
    this.#stream(`${text}\n`)
  }

  /** Lines about what the agent is doing. */
  note(text: string, style: Style = 'dim'): void {
    this.endLine()
    const { stderr, env } = this.#io
    const safe = printable(text)
    const coloured = stderr.isTTY && !env.NO_COLOR
    stderr.write(`${coloured ? styleText(style, safe, { validateStream: false }) : safe}\n`)
  }

  /** A command, or a diff. */
  preview(text: string): void {
    for (const line of text.split('\n')) this.note(line, COLOURS[line[0]] ?? 'reset')
    this.lastPreview = text
  }

  error(text: string): void {
    this.note(text, 'red')
  }

  endLine(): void {
    if (this.#midLine) this.#stream('\n')
  }

  #stream(text: string): void {
    if (text === '') return
    this.#io.stdout.write(printable(text))
    this.#midLine = !text.endsWith('\n')
  }
}
