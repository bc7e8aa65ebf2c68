// Turns the bytes of a response into text, in the character set that the page was written in.
import { tryOr } from '../../lib/try-or.ts'

const MARKS: Record<string, string> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' }
const IN_HEADER = /charset\s*=\s*["']?([\w-]+)/i
const IN_HTML = /<meta[^<>]*charset\s*=\s*["']?([\w-]+)/i

/** As in a browser, a byte order mark beats the Content-Type header, which beats a <meta> tag. */
export function decodeBody(bytes: Buffer, contentType: string): string {
  const start = /html/i.test(contentType) ? bytes.toString('latin1', 0, 1024) : ''
  const named = IN_HEADER.exec(contentType) ?? IN_HTML.exec(start)
  const charset = MARKS[bytes.toString('hex', 0, 2)] ?? named?.[1]
  return tryOr(new TextDecoder(), () => new TextDecoder(charset)).decode(bytes)
}
