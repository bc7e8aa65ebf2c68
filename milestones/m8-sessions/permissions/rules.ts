// Saved rules, such as bash(npm test *) and read(secrets/**): reading one, and matching it.
import { resolve } from 'node:path'
import picomatch from 'picomatch'
import { type Folders, realPath } from '../lib/folders.ts'
import { isInside, showPath } from '../lib/paths.ts'
import { BUILT_IN_TOOLS } from '../tools/built-in.ts'
import type { Action } from './actions.ts'
import { simpleCommand } from './shell.ts'

export interface Rule {
  text: string
  /** A kind of action, or a tool's name. */
  name: string
  matches(action: Action): boolean
}

const KINDS = ['bash', 'read', 'write']
const TOOL_NAMES = [...BUILT_IN_TOOLS.map(({ name }) => name), 'task', 'todo_write']

/** A rule names a kind of action, or else a tool. So bash(…) does not cover a redirection, which is a write. */
export function applies(rule: Rule, action: Action, tool?: string): boolean {
  const named = rule.name === action.kind || (rule.name === tool && !KINDS.includes(tool))
  return named && rule.matches(action)
}

/** Throws on anything that is not clearly a rule. Deny rules match broadly: any case, aliases, symlinks. */
export function parseRule(text: string, list: 'allow' | 'deny', folders: Folders): Rule {
  const [, word = '', inside] = /^\s*([\w*-]+)\s*(?:\((.*)\))?\s*$/s.exec(text) ?? []
  const name = word.toLowerCase().replace(/^edit$/, 'write')
  const pattern = inside?.trim()
  if (pattern === undefined && [...KINDS, ...TOOL_NAMES].includes(name)) {
    return { text, name, matches: () => true }
  }
  if (!pattern || !KINDS.includes(name)) {
    throw new Error(
      `"${text}" is not a rule. Write bash(COMMAND), read(GLOB), write(GLOB) or a tool's name.`,
    )
  }
  const matches =
    name === 'bash' ? commandMatcher(pattern, list) : pathMatcher(pattern, list, folders)
  return { text, name, matches }
}

/** `*` stands for any text. `ls *` also matches a bare `ls`, and never `lsof`. */
function commandMatcher(pattern: string, list: 'allow' | 'deny'): Rule['matches'] {
  const command = simpleCommand(pattern.replace(/:\*$/, ' *'))
  if (!command) {
    throw new Error(`"${pattern}" could never match. Name one command, with no operator or VAR=.`)
  }
  const source = command
    .replace(/[\\^$.+?()[\]{}|]/g, '\\$&')
    .replaceAll('*', '.*')
    .replace(/ \.\*$/, '( .*)?')
  const regex = new RegExp(`^${source}$`, list === 'deny' ? 'si' : 's')
  return ({ target, aliases = [] }) =>
    regex.test(target) || (list === 'deny' && aliases.some((alias) => regex.test(alias)))
}

/** As in .gitignore, a bare name matches at any depth, and a folder covers what is in it. */
function pathMatcher(pattern: string, list: 'allow' | 'deny', folders: Folders): Rule['matches'] {
  if (/^[!"']|,\s|\)[\s,]/.test(pattern)) {
    throw new Error(`"${pattern}" could never match. Give one glob, with no quotes and no "!".`)
  }
  const trimmed = pattern.replace(/(?<=.)\/$/, '')
  const { base, glob } = picomatch.scan(/\/|^[~.]$/.test(trimmed) ? trimmed : `**/${trimmed}`)
  const fold = (path: string) => (list === 'deny' ? path.normalize().toLowerCase() : path)
  const root = resolve(
    folders.cwd,
    base.replace(/^~(?=\/|$)/, () => folders.home),
  )
  const roots = [root, realPath(root)].map(fold)
  const below = glob ? picomatch([fold(glob), `${fold(glob)}/**`], { dot: true }) : () => true
  const covers = (path: string) =>
    roots.some((cwd) => isInside(cwd, path) && (glob === '**' || below(showPath(path, { cwd }))))
  return ({ target }) =>
    covers(fold(realPath(target))) || (list === 'deny' && covers(fold(resolve(target))))
}
