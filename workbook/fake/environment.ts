// The environment for an agent that must reach the fake and nothing else.
import { join } from 'node:path'

export const FAKE_KEY = 'sk-fake-workbook-key'
export const FAKE_OPENAI_KEY = 'sk-fake-chat-key'

/** Does an SDK read this variable, for a key, an address or the like? */
export function isProviderSetting(name: string): boolean {
  return /^(ANTHROPIC|OPENAI)_/i.test(name)
}

export function fakeEnvironment(
  base: NodeJS.ProcessEnv,
  url: string,
  home: string,
): Record<string, string> {
  const kept = Object.entries(base).filter(([name, value]) => value && !isProviderSetting(name))
  return {
    ...(Object.fromEntries(kept) as Record<string, string>),
    HOME: home,
    // Newer versions of Node can be told to send even loopback requests through a proxy.
    NODE_USE_ENV_PROXY: '0',
    // Other languages' HTTP clients do so by default.
    no_proxy: ['127.0.0.1', base.no_proxy ?? base.NO_PROXY].filter(Boolean).join(),
    ANTHROPIC_API_KEY: FAKE_KEY,
    ANTHROPIC_BASE_URL: url,
    OPENAI_API_KEY: FAKE_OPENAI_KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_MODEL: 'fake-chat-model',
    // Without a key the SDK looks for a profile on disk. Here it finds none.
    XDG_CONFIG_HOME: join(home, '.config'),
  }
}
