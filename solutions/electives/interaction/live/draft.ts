// A message that is being typed. readline edits the line that the cursor is on, with all its usual
// keys. This adds the other lines, and the history.
import type { Interface, Key } from 'node:readline'

export class Draft {
  text = ''
  cursor = 0
  /** While Up and Down move through the history: the draft, then the messages that start with it. */
  #recalled: { texts: string[]; at: number } | undefined

  set(text: string, cursor: number = text.length): void {
    this.text = text
    this.cursor = cursor
    this.#recalled = undefined
  }

  get before(): string {
    return this.text.slice(0, this.cursor)
  }

  /** Puts `text` at the cursor, in place of the `replacing` characters before it. */
  insert(text: string, replacing = 0): void {
    const start = this.text.slice(0, this.cursor - replacing) + text
    this.set(start + this.text.slice(this.cursor), start.length)
  }

  /** Obeys a key that moves or deletes. `history` is newest first. */
  edit(key: Key, readline: Interface, history: string[]): void {
    const { text, cursor } = this
    const [start, end] = this.#lineAround(cursor)
    const is = (name: string, letter: string) => key.name === (key.ctrl ? letter : name)
    if (is('up', 'p')) {
      if (start > 0) this.#moveToLineOf(start - 1, cursor - start)
      else this.#recall(1, history)
    } else if (is('down', 'n')) {
      if (end < text.length) this.#moveToLineOf(end + 1, cursor - start)
      else this.#recall(-1, history)
    } else if (cursor === start && is('left', 'b')) this.cursor = Math.max(0, cursor - 1)
    else if (cursor === end && is('right', 'f')) this.cursor = Math.min(text.length, cursor + 1)
    else if (cursor === start && is('backspace', 'h')) this.insert('', Math.min(1, cursor))
    else if (cursor === end && is('delete', 'd')) this.set(this.before + text.slice(end + 1), end)
    else {
      Object.assign(readline, { line: text.slice(start, end), cursor: cursor - start })
      readline.write(null, key)
      this.set(text.slice(0, start) + readline.line + text.slice(end), start + readline.cursor)
    }
  }

  #lineAround(at: number): [start: number, end: number] {
    return [this.text.slice(0, at).lastIndexOf('\n') + 1, `${this.text}\n`.indexOf('\n', at)]
  }

  #moveToLineOf(at: number, column: number): void {
    const [start, end] = this.#lineAround(at)
    this.cursor = Math.min(start + column, end)
    // Never between the halves of an emoji.
    if (!this.before.isWellFormed()) this.cursor--
  }

  #recall(step: number, history: string[]): void {
    const { text } = this
    const longer = history.filter((each) => each !== text && each.startsWith(text))
    const { texts, at } = this.#recalled ?? { texts: [text, ...longer], at: 0 }
    if (texts[at + step] === undefined) return
    this.set(texts[at + step])
    this.#recalled = { texts, at: at + step }
  }
}
