// Node's fetch ignores HTTPS_PROXY, and gives up on a server that is quiet for five minutes.
import type { LookupFunction } from 'node:net'
import { EnvHttpProxyAgent } from 'undici'

/** A `fetch` that uses the proxy that `env` names, and leaves time limits to its caller. */
export function fetchFor(env: NodeJS.ProcessEnv, lookup?: LookupFunction): typeof fetch {
  const setting = (name: string) => env[name.toLowerCase()] || env[name] || ''
  // As for curl, a proxy with no scheme speaks HTTP.
  const proxy = (name: string) => setting(name).replace(/^(?!$|\w+:\/\/)/, 'http://')
  const noProxy = setting('NO_PROXY')
  const dispatcher: unknown = new EnvHttpProxyAgent({
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    noProxy: noProxy === '*' ? noProxy : `${noProxy},localhost,127.0.0.1,[::1]`,
    connect: { lookup },
    headersTimeout: 0,
    bodyTimeout: 0,
  })
  return (url, init) => fetch(url, { ...init, dispatcher } as RequestInit)
}
