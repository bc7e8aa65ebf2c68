// Signs thinking blocks and checks them. A signature carries all that is needed to check it,
// so one from an earlier run of the fake still holds when a session is resumed.
import { createHash, type Hash, hash } from 'node:crypto'
import type { Model } from './models.ts'
import type { Piece } from './prompt.ts'
import { isThinking } from './read.ts'
import { refuse } from './rules.ts'

const VERSION = 'fake1'
const NONE = 'none'

const short = (running: Hash): string => running.digest('base64url').slice(0, 12)
const digest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 12)

/** The parts are hashes of: all that came before, the thinking block before, and its own text. */
function seal(prefix: string, previous: string, text: string): string {
  const body = [VERSION, prefix, previous, text].join('.')
  return `${body}.${digest(body)}`
}

export function sign(pieces: Piece[], thinking: string): string {
  const prefix = createHash('sha256')
  let previous = NONE
  for (const { block, identity } of pieces) {
    if (block?.type === 'thinking') previous = digest(block.signature)
    if (!block || !isThinking(block)) prefix.update(identity)
  }
  return seal(short(prefix), previous, digest(thinking))
}

export function checkSignatures(pieces: Piece[], model: Model): void {
  const prefix = createHash('sha256')
  let previous: string | undefined
  for (const { block, identity, path } of pieces) {
    if (!block || !isThinking(block)) prefix.update(identity)
    if (block?.type !== 'thinking') continue
    const invalid = `${path}: Invalid \`signature\` in \`thinking\` block.`
    const [, signedPrefix, signedPrevious, signedText] = block.signature.split('.')
    if (block.signature !== seal(signedPrefix, signedPrevious, signedText)) {
      refuse('bad-signature', invalid)
    }
    if (signedText !== digest(block.thinking)) {
      refuse(
        'thinking-edited',
        `${path}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified.`,
      )
    }
    // The oldest blocks may be dropped, so the first one kept is free to follow any other.
    const gap = previous !== undefined && previous !== signedPrevious
    if (model.checksPrefix && (gap || signedPrefix !== short(prefix.copy()))) {
      refuse('prefix-changed', `${invalid} The block is bound to a different conversation.`)
    }
    previous = digest(block.signature)
  }
}
