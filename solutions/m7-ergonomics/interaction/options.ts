// The command line, checked and turned into options.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { parseMode } from '../permissions/policy.ts'
import { DEFAULT_IDLE_SECONDS } from '../providers/anthropic.ts'
import type { Io } from './io.ts'

const DEFAULT_MODEL = 'claude-sonnet-5-6'
const DEFAULT_MAX_TOKENS = 32_000
const DEFAULT_MAX_TURNS = 100
const MIN_CONTEXT_WINDOW = 4000

export const HELP = `Usage: mini-agent [flags]

  -p, --print PROMPT       Answer one prompt and exit
  --model ID               The model (default: ANTHROPIC_MODEL, else ${DEFAULT_MODEL})
  --max-tokens N           The longest reply, in tokens (default: ${DEFAULT_MAX_TOKENS})
  --idle-timeout S         Give up on a model that is silent this long (default: ${DEFAULT_IDLE_SECONDS} seconds)
  --cwd DIR                The folder to work in (default: this one)
  --max-turns N            The most requests for one prompt (default: ${DEFAULT_MAX_TURNS})
  --mode MODE              What needs no approval: default (reads), accept-edits, yolo (all)
  --trust                  Trust this folder's settings, from now on
  --max-cost USD           Send no more requests once this much is spent
  --context-window TOKENS  Compact as if the window were this size (default: the model's)
  -h, --help               Show this

The key comes from ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, and the server from ANTHROPIC_BASE_URL.`

const FLAGS = {
  print: { type: 'string', short: 'p' },
  model: { type: 'string' },
  'max-tokens': { type: 'string' },
  'idle-timeout': { type: 'string' },
  cwd: { type: 'string' },
  'max-turns': { type: 'string' },
  mode: { type: 'string' },
  trust: { type: 'boolean' },
  'max-cost': { type: 'string' },
  'context-window': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const

export type Options = ReturnType<typeof parseOptions>

export function parseOptions(io: Io) {
  const flags = readFlags(io.argv)
  if (flags.print?.trim() === '') throw new Error('The prompt is empty. Put some text after -p.')
  return {
    prompt: flags.print,
    model: flags.model || io.env.ANTHROPIC_MODEL?.trim() || DEFAULT_MODEL,
    maxTokens: count('--max-tokens', flags['max-tokens']) ?? DEFAULT_MAX_TOKENS,
    idleSeconds: count('--idle-timeout', flags['idle-timeout']),
    cwd: folder(resolve(io.cwd, flags.cwd ?? '.')),
    maxTurns: count('--max-turns', flags['max-turns']) ?? DEFAULT_MAX_TURNS,
    mode: parseMode(flags.mode ?? 'default'),
    trust: flags.trust ?? false,
    maxCost: dollars(flags['max-cost']),
    contextWindow: count('--context-window', flags['context-window'], MIN_CONTEXT_WINDOW),
    help: flags.help ?? false,
  }
}

/** As in Claude Code, the prompt may stand anywhere after -p, and may start with a dash. */
function readFlags(argv: string[]) {
  const isDashed = (arg: string) => /^-(?!-?[a-z][\w-]*(=|$)|p|-$)/i.test(arg)
  // parseArgs has no flags whose value is optional.
  const isBare = (at: number) => (argv[at + 1] ?? '-').startsWith('-')
  const filled = (arg: string) => arg.replace(/^-p$/, '--print').replace(/^--print$/, '$&=')
  const all = argv.map((arg, at) => (isBare(at) ? filled(arg) : arg))
  try {
    const args = all.filter((arg) => !isDashed(arg))
    const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true })
    const words = [...positionals, ...all.filter(isDashed)]
    if (values.print === '') values.print = words.shift() ?? ''
    if (words.length === 0) return values
    throw new Error(`Unexpected argument '${words[0]}'. Put a prompt in quotes, after -p`)
  } catch (error) {
    const [problem] = (error as Error).message.split(/\. To specify|\.$/)
    throw new Error(`${problem}. See --help for the flags.`)
  }
}

function folder(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync.native(path)
  throw new Error(`There is no folder at ${path}. Give --cwd one that exists.`)
}

function dollars(text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  if (Number(text) > 0) return Number(text)
  throw new Error(`--max-cost takes a number of dollars above 0, such as 2.50, not "${text}".`)
}

function count(flag: string, text: string | undefined, least = 1): number | undefined {
  if (text === undefined) return undefined
  if (Number.isSafeInteger(Number(text)) && Number(text) >= least) return Number(text)
  throw new Error(`${flag} takes a whole number, at least ${least}, not "${text}".`)
}
