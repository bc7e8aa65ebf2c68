// The system prompt's section on git: rules for what cannot be undone, and where the work stands.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { repositoryRoot } from '../lib/paths.ts'
import { clip, linesOf, readText } from '../lib/text.ts'
import { tryOr } from '../lib/try-or.ts'

const MAX_STATUS_FILES = 40
const MAX_LINE_CHARS = 200
/** In a huge repository, the agent starts without the status rather than hang. */
const TIMEOUT_MS = 5000

const RULES = `# Commits and destructive commands
- Commit or push only when the user asks. Stage only the files that you changed.
- Ask before anything that destroys work or history, such as rm -r, git reset --hard, git clean, git checkout over changes, or a forced push.
- Changes that you did not make are the user's. Leave them as they are.`

interface Place {
  cwd: string
  env: NodeJS.ProcessEnv
  trusted: boolean
  canRead(file: string): boolean
}

export function gitSection(place: Place): string {
  const root = repositoryRoot(place.cwd)
  const status = root && statusOf(root, place)
  if (!status) return RULES
  return `${RULES}\n\n# Git status\nThe branch and the changed files when this conversation began. It is not kept up to date.\n${status}`
}

/** True of most repositories, and much quicker to see than by asking git. */
function hasPlainConfig(gitDir: string): boolean {
  const config = tryOr(undefined, () => readText(join(gitDir, 'config')))
  if (config === undefined || existsSync(join(gitDir, 'commondir'))) return false
  return !/filter|include|worktreeconfig/i.test(config)
}

function statusOf(root: string, { cwd, trusted, canRead, ...place }: Place): string | undefined {
  // Git must use the repository whose config we check, and fetch nothing that is missing from it.
  const gitDir = join(root, '.git')
  const env = { ...place.env, GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_ALLOW_PROTOCOL: 'none' }
  function git(...args: string[]): string[] | undefined {
    const settings = ['core.fsmonitor=false', 'color.status=false', 'core.quotePath=false']
    const all = ['--no-optional-locks', ...settings.flatMap((each) => ['-c', each]), ...args]
    const { status, stdout } = spawnSync('git', all, { cwd, env, timeout: TIMEOUT_MS })
    return status === 0 ? linesOf(String(stdout)) : undefined
  }
  if (!trusted && !hasPlainConfig(gitDir)) {
    // `git status` runs the filters that a repository's config names, and a stranger may have written it.
    const keys = git('config', '--local', '--includes', '--name-only', '--list')
    if (!keys) return undefined
    if (keys.some((key) => /^(filter\.|extensions\.worktreeconfig)/.test(key))) {
      return `## ${git('branch', '--show-current')?.[0] ?? 'HEAD'}\n(the files were not checked)`
    }
  }
  const [branch, ...all] = git('status', '--short', '--branch', '--ignore-submodules') ?? []
  if (!branch) return undefined
  const isAllowed = (line: string) =>
    line
      .slice(3)
      .split(' -> ')
      .every((name) => canRead(resolve(cwd, name.replace(/^"|"$/g, ''))))
  const files = all.slice(0, MAX_STATUS_FILES).filter(isAllowed)
  if (all.length > files.length) files.push(`(and ${all.length - files.length} more)`)
  if (all.length === 0) files.push('(no changes)')
  return [branch, ...files].map((line) => clip(line, MAX_LINE_CHARS)).join('\n')
}
