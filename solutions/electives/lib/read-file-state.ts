// Remembers each file as the model last saw it, so that it cannot write over someone's later work.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { MAX_FILE_BYTES } from './text.ts'

export class ReadFileState {
  /** A resumed conversation may hold an old copy of any file. */
  isResumed = false
  readonly #stamps = new Map<string, string>()
  /** False for a file that has changed, and of which the model has since seen only a part. */
  readonly #isKnown = new Map<string, boolean>()

  /** That there is no file yet is worth knowing too: someone else may make it first. */
  record(file: string, seen?: 'all' | 'part'): void {
    const key = keyOf(file)
    const stamp = stampOf(file)
    if (seen === 'all') this.#isKnown.set(key, true)
    if (seen === 'part' && (this.#stamps.get(key) ?? stamp) !== stamp) this.#isKnown.set(key, false)
    this.#stamps.set(key, stamp)
  }

  /** Throws unless it is safe to write to `file`. Errors call it `name`. */
  assertWritable(file: string, name: string, replaces: 'all' | 'part' = 'part'): void {
    if (!existsSync(file)) return
    if (!statSync(file).isFile()) throw new Error(`${name} is not a file. Choose another path.`)
    const seen = this.#stamps.get(keyOf(file)) ?? this.#stamps.get(file)
    if (seen !== undefined && seen !== stampOf(file)) {
      throw new Error(`${name} has changed since you read it. Read it again and redo your change.`)
    }
    if (replaces === 'part' || (this.#isKnown.get(keyOf(file)) ?? !this.isResumed)) return
    throw new Error(`${name} may have changed since you read it. Read all of it, or use edit_file.`)
  }
}

const keyOf = (file: string): string => (existsSync(file) ? realpathSync.native(file) : file)

/** By content: a file that was only touched, or saved unchanged, is as the model saw it. */
function stampOf(file: string): string {
  if (!existsSync(file)) return 'missing'
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return `${stats.size} ${stats.mtimeMs}`
  return createHash('sha256').update(readFileSync(file)).digest('hex')
}
