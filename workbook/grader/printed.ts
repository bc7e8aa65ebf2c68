// Collects what a learner's code prints with console.log, keeping only its first and last lines.

import { Console } from 'node:console'
import { Writable } from 'node:stream'
import { stripVTControlCharacters } from 'node:util'

const FIRST_LINES = 10
const LAST_LINES = 10
const LINE_CHARS = 130

export class Printed {
  #lines: string[] = []
  #dropped = 0
  /** The line that has no line end yet. */
  #open = ''

  /** Takes over the console and the process's own streams. */
  capture(onWrite: () => void): void {
    const stream = new Writable({
      decodeStrings: false,
      write: (chunk: string | Buffer, _encoding, done) => {
        this.add(String(chunk))
        onWrite()
        done()
      },
    })
    globalThis.console = new Console({ stdout: stream, colorMode: false })
    process.stdout.write = process.stderr.write = stream.write.bind(stream)
  }

  add(text: string): void {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) this.#endLine()
      // A copy, because a slice would keep the whole of a huge string in memory.
      this.#open = Buffer.from(this.#open + piece.slice(0, LINE_CHARS + 1))
        .toString()
        .slice(0, LINE_CHARS + 1)
    }
  }

  clear(): void {
    this.#lines = []
    this.#dropped = 0
    this.#open = ''
  }

  /** A paragraph for a failure's message, or nothing. */
  describe(): string {
    const lines = [...this.#lines, ...(this.#open ? [this.#open] : [])].map((line) => {
      const shown = line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS)}...` : line
      return `  ${stripVTControlCharacters(shown).toWellFormed()}`
    })
    if (this.#dropped > 0) lines.splice(FIRST_LINES, 0, `  ... ${this.#dropped} more ...`)
    return lines.length > 0 ? ['Your console output:', ...lines].join('\n') : ''
  }

  #endLine(): void {
    this.#lines.push(this.#open)
    this.#open = ''
    if (this.#lines.length <= FIRST_LINES + LAST_LINES) return
    this.#lines.splice(FIRST_LINES, 1)
    this.#dropped++
  }
}
