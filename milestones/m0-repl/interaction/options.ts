// The command line, checked and turned into options.
import { parseArgs } from 'node:util'
import { DEFAULT_IDLE_SECONDS } from '../providers/anthropic.ts'
import type { Io } from './io.ts'

const DEFAULT_MODEL = 'claude-sonnet-5-6'
const DEFAULT_MAX_TOKENS = 32_000

export const HELP = `Usage: mini-agent [flags]

  -p, --print PROMPT       Answer one prompt and exit
  --model ID               The model (default: ANTHROPIC_MODEL, else ${DEFAULT_MODEL})
  --max-tokens N           The longest reply, in tokens (default: ${DEFAULT_MAX_TOKENS})
  --idle-timeout S         Give up on a model that is silent this long (default: ${DEFAULT_IDLE_SECONDS} seconds)
  -h, --help               Show this

The key comes from ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, and the server from ANTHROPIC_BASE_URL.`

const FLAGS = {
  print: { type: 'string', short: 'p' },
  model: { type: 'string' },
  'max-tokens': { type: 'string' },
  'idle-timeout': { type: 'string' },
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

function count(flag: string, text: string | undefined, least = 1): number | undefined {
  if (text === undefined) return undefined
  if (Number.isSafeInteger(Number(text)) && Number(text) >= least) return Number(text)
  throw new Error(`${flag} takes a whole number, at least ${least}, not "${text}".`)
}
