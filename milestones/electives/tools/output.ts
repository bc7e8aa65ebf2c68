// A command's output in bounded memory. It keeps both ends: the start says what ran, and the end
// says how it went.
import type { Readable } from 'node:stream'
import { stripVTControlCharacters } from 'node:util'

export const MAX_OUTPUT_CHARS = 2000
/** For bash. A result holds 30,000, and the exit code and the saved output's path must fit too. */
export const MAX_BASH_CHARS = 29_000
/** Small enough, at three bytes a character, for read_file to open. */
const MAX_SAVED_CHARS = 3_000_000

export class Output {
  #head = ''
  #tail = ''
  #length = 0
  #saved = ''
  readonly #half: number

  constructor(maxChars: number = MAX_OUTPUT_CHARS) {
    this.#half = Math.floor(maxChars / 2)
  }

  /** Takes in all that a stream produces. */
  collect(stream: Readable): void {
    // With an encoding set, a character that is split between two chunks arrives whole.
    stream.setEncoding('utf8').on('data', (text: string) => this.add(text))
  }

  add(text: string): void {
    const room = this.#half - this.#head.length
    this.#head += text.slice(0, room)
    this.#tail = (this.#tail + text.slice(room).slice(-this.#half)).slice(-this.#half)
    this.#length += text.length
    if (this.#saved.length < MAX_SAVED_CHARS) this.#saved += text
  }

  get isCut(): boolean {
    return this.#length > 2 * this.#half
  }

  /** As much as a file should hold. */
  get whole(): string {
    const lost = this.#length - this.#saved.length
    const end = lost > 0 ? `\n[${lost} characters were not kept. The end:]\n${this.#tail}` : ''
    return stripVTControlCharacters(this.#saved + end)
  }

  /** `file` is where the whole of it was saved. */
  toString(file?: string): string {
    const cut = this.#length - 2 * this.#half
    if (cut <= 0) return stripVTControlCharacters(this.#head + this.#tail)
    const where = file ? `read or search ${file}` : 'send the output to a file and read that'
    const note = `[${cut} characters cut. To see them, ${where}.]`
    return stripVTControlCharacters(`${this.#head}\n${note}\n${this.#tail}`)
  }
}
