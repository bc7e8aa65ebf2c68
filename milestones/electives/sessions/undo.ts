// /undo: rolls back what the file tools did in a turn. It cannot see what a command did.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { filesWrittenBy, type Tool } from '../core/tool.ts'
import { realPath } from '../lib/folders.ts'
import { showPath } from '../lib/paths.ts'
import { assertRoom } from '../lib/safe-write.ts'
import { MAX_FILE_BYTES } from '../lib/text.ts'

const MAX_TURNS_KEPT = 20

/** A file's bytes on each side of one write. Undefined means that there was no file. */
type Change = { file: string; before: Buffer | undefined; after: Buffer | undefined }

/** By file. 'restored' is fully rolled back, and 'left' is not rolled back, or only partly. */
type Outcome = Map<string, 'restored' | 'left'>

/** Rolls back `changes`, which are in the order that they were made. */
function revert(changes: Change[]): Outcome {
  // #region m8.3 undo
  const outcome: Outcome = new Map()
  for (const { file, before, after } of changes.toReversed()) {
    // If it is not as we left it, someone has worked on it since, and that work is not ours to undo.
    if (outcome.get(file) === 'left' || !isDeepStrictEqual(bytesOf(file), after)) {
      outcome.set(file, 'left')
      continue
    }
    if (before === undefined) rmSync(file)
    else writeFileSync(file, before)
    outcome.set(file, 'restored')
  }
  return outcome
  // #endregion
}

function bytesOf(file: string): Buffer | undefined {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined
}

export class Undo {
  #turns: Change[][] = []

  startTurn(): void {
    this.#turns = [...this.#turns.filter((turn) => turn.length > 0).slice(1 - MAX_TURNS_KEPT), []]
  }

  /** The same tool, with its writes recorded. */
  record = (tool: Tool): Tool => ({
    ...tool,
    execute: async (input, ctx) => {
      const files = filesWrittenBy(tool, input, ctx).map((file) => realPath(file))
      for (const file of files) {
        if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= MAX_FILE_BYTES) continue
        throw new Error(`${showPath(file, ctx)} is too large to keep a copy for /undo. Use bash.`)
      }
      const copies = [...new Set(files)].map((file) => ({ file, before: bytesOf(file) }))
      const result = await tool.execute(input, ctx)
      this.#turns.at(-1)?.push(...copies.map((copy) => ({ ...copy, after: bytesOf(copy.file) })))
      return result
    },
  })

  /** What `run` would do to each file, without doing it. */
  foresee(): Outcome {
    const outcome: Outcome = new Map()
    const earlier = new Map<string, Buffer | undefined>()
    const changes = this.#turns.findLast((turn) => turn.length > 0) ?? []
    for (const { file, before, after } of changes.toReversed()) {
      const bytes = earlier.has(file) ? earlier.get(file) : bytesOf(file)
      const isLeft = outcome.get(file) === 'left' || !isDeepStrictEqual(bytes, after)
      outcome.set(file, isLeft ? 'left' : 'restored')
      earlier.set(file, before)
    }
    return outcome
  }

  /** Undoes the last turn that wrote anything. */
  run(): Outcome {
    const changes = this.#turns.findLast((turn) => turn.length > 0) ?? []
    for (const { file, before } of changes) if (before) assertRoom(file, before)
    const outcome = revert(changes)
    // Only now: if a file could not be written, the user can fix that and try again.
    changes.length = 0
    return outcome
  }
}
