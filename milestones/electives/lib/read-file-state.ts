// Remembers each file as the model last saw it, so that it cannot write over someone's later work.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { MAX_FILE_BYTES } from './text.ts'

export class ReadFileState {
  readonly #stamps = new Map<string, string>()

  /** That there is no file yet is worth knowing too: someone else may make it first. */
  record(file: string): void {
    if (existsSync(file)) this.#stamps.set(realpathSync.native(file), stampOf(file))
    else this.#stamps.set(file, 'missing')
  }

  /** Throws unless it is safe to write over `file`. Errors call it `name`. */
  assertWritable(file: string, name: string): void {
    if (!existsSync(file)) return
    if (!statSync(file).isFile()) {
      throw new Error(`${name} is a directory or a device, not a file. Choose another path.`)
    }
    const seen = this.#stamps.get(realpathSync.native(file)) ?? this.#stamps.get(file)
    if (seen !== undefined && seen !== stampOf(file)) {
      throw new Error(`${name} has changed since you read it. Read it again and redo your change.`)
    }
  }
}

/** By content: a file that was only touched, or saved unchanged, is as the model saw it. */
function stampOf(file: string): string {
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return `${stats.size} ${stats.mtimeMs}`
  return createHash('sha256').update(readFileSync(file)).digest('hex')
}
