// The one meaning of a glob, for searches and for rules.
import picomatch from 'picomatch'
import { normalizeName } from './paths.ts'

// `posix` makes [!a] mean "not a", as in a shell. The `s` flag covers a name with a line break.
const OPTIONS = { dot: true, posix: true, nonegate: true, flags: 's' }

/** Brackets are glob syntax, but also part of real names such as app/(shop)/[...slug]. Both match. */
export function globTest(...globs: string[]): (path: string) => boolean {
  const readings = globs.map(normalizeName).flatMap((glob) => [
    // To picomatch (a) is a group, which matches a. It is a name, unless it is (a|b) or @(a).
    glob.replace(/(?<![\\@+!?])\(([^()|]*)(?<!\\)\)/g, '\\($1\\)'),
    glob.replace(/(?<!\\)[()[\]{}"!+@|]/g, '\\$&'),
  ])
  const matches = picomatch([...new Set(readings)], OPTIONS)
  return (path) => matches(normalizeName(path))
}
