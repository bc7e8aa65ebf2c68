// The everyday programs that only read. An option is missing if it writes, runs a program, follows
// links, names a file (grep -f, wc --files0-from) or never ends (tail -f).
import { statSync } from 'node:fs'
import { isInside, nearestWith, repositoryRoot } from '../../lib/paths.ts'
import { tryOr } from '../../lib/try-or.ts'
import { pathFrom } from './line.ts'
import { type Parsed, type Program, program, type Reach, type Read, readsOf } from './program.ts'

const DIGITS = '-0123456789'
const SEARCH = `-inlcovwxFHqs -e:A:B:C:m: --color --count --line-number --ignore-case --word-regexp
  --fixed-strings --files-with-matches --invert-match --only-matching --max-count:`

/** Safe for git diff, log and show. Of these, GIT_PATCH prints the text of files, and GIT_SUMMARY does not. */
export const GIT_DIFF_OPTIONS = `${DIGITS} -pUwM --patch --unified --word-diff --stat --shortstat
  --numstat --name-only --name-status --cached --staged --color --no-color --diff-filter`
export const GIT_PATCH = 'p U patch unified word-diff'
export const GIT_SUMMARY = 'stat shortstat numstat name-only name-status'
const GIT_LOG_OPTIONS = `${GIT_DIFF_OPTIONS} -n: --max-count: --oneline --graph --all --decorate
  --format --pretty --date --reverse --no-merges --follow --author: --since: --until: --grep:`

/** What a git command reads. `showsText` if it prints what files hold, or once held. */
export function gitReads(parsed: Parsed, cwd: string, showsText = false): Read[] | undefined {
  const root = repositoryRoot(cwd)
  // Git takes a folder with a HEAD file for a repository, and its config can name a program to run.
  const bare = nearestWith('HEAD', cwd)
  if (!root || (bare && isInside(root, bare))) return undefined
  return [...readsOf(parsed), ...(showsText ? [{ path: root, reach: 'history' } as const] : [])]
}

/** The first operand is a pattern and not a path, unless an option gave the pattern. */
function search(parsed: Parsed, reach: Reach): Read[] | undefined {
  if (parsed.has('e files')) return readsOf(parsed, reach)
  const [pattern, ...operands] = parsed.operands
  return typeof pattern === 'string' ? readsOf({ ...parsed, operands }, reach) : undefined
}

const isText = (args: unknown[]): boolean => args.every((word) => typeof word === 'string')
const text = (safe: string) => program(safe, ({ operands }) => (isText(operands) ? [] : undefined))
const noOperands = (safe: string) =>
  program(safe, ({ operands }) => (operands.length === 0 ? [] : undefined))
const git = (safe: string, showsText = false) =>
  program(safe, (parsed, cwd) => gitReads(parsed, cwd, showsText))
/** With an operand, git branch and its like would create or change something. */
const gitList = (safe: string) =>
  program(safe, (parsed, cwd) => (parsed.operands.length === 0 ? gitReads(parsed, cwd) : undefined))

/** By name, or by name and subcommand. */
export const PROGRAMS: Record<string, Program> = {
  cd: program(''),
  cat: program('-nbsAvet'),
  head: program(`${DIGITS} -qv -n:c: --lines: --bytes:`),
  tail: program(`${DIGITS} -qv -n:c: --lines: --bytes:`),
  wc: program('-lwcmL --lines --words --bytes'),
  nl: program('-b:w:'),
  tac: program(''),
  rev: program(''),
  cut: program('-s -d:f:c:b:'),
  paste: program('-s -d:'),
  comm: program('-123'),
  cmp: program('-sl'),
  file: program('-b --mime --mime-type'),
  stat: program('-c:'),
  realpath: program(''),
  readlink: program('-f'),
  which: program('-a'),
  md5sum: program(''),
  sha256sum: program(''),
  shasum: program('-a:'),
  ls: program('-1aAdFhilnprRsSt --all --color', (it) =>
    readsOf(it, it.has('R') ? 'listing' : 'path'),
  ),
  tree: program('-adf -L:I: --dirsfirst', (parsed) => readsOf(parsed, 'listing')),
  du: program('-achkms -d: --max-depth:', (parsed) => readsOf(parsed, 'listing')),
  grep: program(
    `${SEARCH} ${DIGITS} -rEPILah --recursive --extended-regexp --include: --exclude: --exclude-dir:`,
    (parsed) => search(parsed, parsed.has('r recursive') ? 'tree' : 'path'),
  ),
  rg: program(
    `${SEARCH.replace('--color', '--color:')} -SN -g:t:T: --glob: --type: --files --hidden --no-heading`,
    (parsed) => search(parsed, 'tree'),
  ),
  // Given a folder, diff reads the files in it, through any link.
  diff: program('-uqwbBi -U: --brief', (parsed, cwd) => {
    const isFile = (path: string) => tryOr(false, () => statSync(pathFrom(cwd, path)).isFile())
    return parsed.operands.flat().every(isFile) ? readsOf(parsed) : undefined
  }),
  // A sed script can write files and run commands, so the only one that passes prints a range.
  sed: program('-n', (parsed) =>
    /^\d+(,(\d+|\$))?p$/.test(`${parsed.operands[0]}`) ? search(parsed, 'path') : undefined,
  ),
  echo: (args) => (isText(args) ? [] : undefined),
  tr: text('-cds'),
  basename: text(''),
  dirname: text(''),
  pwd: noOperands('-LP'),
  true: noOperands(''),
  whoami: noOperands(''),
  uname: noOperands('-amrs'),
  // Any operand but a format sets the clock.
  date: program('-u', ({ operands }) =>
    operands.every((it) => typeof it === 'string' && it[0] === '+') ? [] : undefined,
  ),
  'node --version': noOperands(''),
  'node -v': noOperands(''),
  'git --version': noOperands(''),
  'git status': git('-sb --short --branch --porcelain'),
  'git log': program(GIT_LOG_OPTIONS, (it, cwd) => gitReads(it, cwd, it.has(GIT_PATCH))),
  // Whatever its options, `git show HEAD:.env` prints that file.
  'git show': git(`${GIT_LOG_OPTIONS} -s --no-patch`, true),
  'git blame': git('-sw -L:', true),
  'git grep': git('-inlcwEF -e:A:B:C:', true),
  'git ls-files': git('-mo --others --modified --exclude-standard'),
  'git rev-parse': git('--abbrev-ref --short --show-toplevel --verify'),
  'git branch': gitList('-arv --all --list --show-current'),
  'git tag': gitList('-l --list'),
  'git remote': gitList('-v'),
}
