// The session log: one line of JSON for each change to the history. Nothing in it is ever
// rewritten, so a crash can cost only the line that was being written.
import { createHash } from 'node:crypto'
import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { Conversation, type History, type Message, type Setup } from '../core/conversation.ts'
import { isThinking } from '../core/reply.ts'

export const LOG_VERSION = 1

export type LogRecord =
  | { type: 'session'; version: number; cwd: string; time: string }
  | { type: 'append'; message: Message; checksum?: string }
  | { type: 'replace'; messages: History }

type Write = (record: LogRecord) => void

/** Adds one record to the log at `file`, which need not exist yet. */
export function writeRecord(file: string, record: LogRecord): void {
  // #region m8.1 log
  // A log holds all that the agent has read, so it is for the user's eyes alone.
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  // Joined to half a line, this record would be lost with it.
  const start = endsMidLine(file) ? '\n' : ''
  appendFileSync(file, `${start}${JSON.stringify(record)}\n`, { mode: 0o600 })
  // #endregion
}

function endsMidLine(file: string): boolean {
  const size = statSync(file, { throwIfNoEntry: false })?.size
  if (!size) return false
  const [last, handle] = [Buffer.alloc(1), openSync(file, 'r')]
  readSync(handle, last, 0, 1, size - 1)
  closeSync(handle)
  return last.toString() !== '\n'
}

/** Extends a checksum. A thinking block is valid only while all that came before it is unchanged. */
export function checksumOf(items: readonly unknown[], start = ''): string {
  const add = (sum: string, item: unknown) =>
    createHash('sha256').update(sum).update(JSON.stringify(item)).digest('base64url')
  return items.reduce(add, start)
}

/** History changes in only two ways, so these two methods see everything, compaction included. */
export class LoggedConversation extends Conversation {
  readonly #write: Write
  readonly #start: string
  #checksum: string

  constructor(setup: Setup, messages: History, write: Write, model = '') {
    super(setup)
    super.replace(messages)
    this.#write = write
    this.#start = checksumOf([model, setup])
    this.#checksum = checksumOf(messages, this.#start)
  }

  override append(message: Message): void {
    const { length } = this.messages
    super.append(message)
    for (const added of this.messages.slice(length)) {
      this.#checksum = checksumOf([added], this.#checksum)
      const checksum = added.content.some(isThinking) ? this.#checksum : undefined
      this.#write({ type: 'append', message: added, checksum })
    }
  }

  override replace(messages: History): void {
    super.replace(messages)
    this.#checksum = checksumOf(messages, this.#start)
    this.#write({ type: 'replace', messages })
  }
}
