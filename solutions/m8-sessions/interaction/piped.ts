// What is piped in joins the -p prompt, as in `git diff | mini-agent -p "review this"`.
import { addAbortSignal } from 'node:stream'
import { decode } from '../lib/text.ts'
import type { Io } from './io.ts'
import type { Screen } from './screen.ts'

const FIRST_BYTE_MS = 3000
const MAX_PIPED_BYTES = 10_000_000

export async function withPiped(
  prompt: string,
  stdin: Io['stdin'],
  screen: Screen,
  signal: AbortSignal,
): Promise<string> {
  const whole = stdin.isTTY ? prompt : `${prompt}\n\n${await readPiped(stdin, screen, signal)}`
  if (whole.trim() !== '' || signal.aborted) return whole.replace(/^\n\n|\n\n$/g, '')
  throw new Error('The prompt is empty. Put some text after -p, or pipe it in.')
}

async function readPiped(stdin: Io['stdin'], screen: Screen, signal: AbortSignal): Promise<string> {
  // A parent program may leave our stdin open and never write to it.
  const silence = new AbortController()
  const timer = setTimeout(() => silence.abort(), FIRST_BYTE_MS)
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of addAbortSignal(AbortSignal.any([signal, silence.signal]), stdin)) {
      clearTimeout(timer)
      chunks.push(Buffer.from(chunk))
      size += chunk.length
      if (size > MAX_PIPED_BYTES) {
        throw new Error(
          `Over ${MAX_PIPED_BYTES} bytes were piped in. Save them to a file, and name that.`,
        )
      }
    }
  } catch (error) {
    if (silence.signal.aborted) {
      screen.note(
        `Nothing came on stdin in ${FIRST_BYTE_MS} ms, so it is left out. For a slow command, use a file.`,
        'yellow',
      )
    } else if (!signal.aborted) throw error
  } finally {
    clearTimeout(timer)
  }
  return decode(Buffer.concat(chunks)).trimEnd()
}
