// Asks a model through Anthropic's SDK. Any server that speaks the Messages API will do.
import Anthropic from '@anthropic-ai/sdk'
import { withCacheBreakpoints } from '../context/cache.ts'
import type { Ask } from '../core/model.ts'
import { streamReply } from '../core/request.ts'
import { withRetries } from '../core/retry.ts'

export function connect(env: NodeJS.ProcessEnv): Anthropic {
  const apiKey = env.ANTHROPIC_API_KEY?.trim()
  const baseURL = env.ANTHROPIC_BASE_URL?.trim() || 'https://api.anthropic.com'
  if (!apiKey) {
    throw new Error(
      'ANTHROPIC_API_KEY is not set. Set it to your key, or to any word for a local server.',
    )
  }
  // Otherwise the SDK fails as it builds the header, which looks like a fault worth retrying.
  if (/[^ -~]/.test(apiKey)) {
    throw new Error('ANTHROPIC_API_KEY holds a character that no key has. Copy the key again.')
  }
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw new Error('ANTHROPIC_BASE_URL is not a web address. Write it like http://localhost:8080.')
  }
  return new Anthropic({ apiKey, baseURL, maxRetries: 0, openTelemetry: false })
}

export function askModel(
  client: Anthropic,
  { model, maxTokens }: { model: string; maxTokens: number },
): Ask {
  return async ({ setup, messages }, signal, emit) => {
    const prompt = withCacheBreakpoints(setup.system, messages)
    const params = { model, max_tokens: maxTokens, tools: setup.tools, ...prompt }
    const onText = (text: string) => emit({ type: 'text', text })
    return withRetries(() => streamReply(client, params, onText, signal), signal, emit)
  }
}
