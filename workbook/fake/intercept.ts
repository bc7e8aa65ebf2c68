// Serves fakes inside this process through msw, and keeps every other request off the network.
// The whole of msw takes a fifth of a second longer to load, in every worker that grades.
import { http } from 'msw/core/http'
import { setupServer } from 'msw/node'
import type { Listening } from './loopback.ts'
import type { Fake } from './types.ts'
import { errorResponse } from './wire.ts'

export interface Interceptor {
  /** Gives the fake an address of its own, so that an agent left over can never reach the next one. */
  serve(fake: Pick<Fake, 'handle'>): Listening
  close(): void
}

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]']

/** Call this before making a client: the SDK keeps the `fetch` that it finds. */
export function intercept(onStray: (url: string) => void = () => {}): Interceptor {
  const fakes = new Map<string, { fake: Pick<Fake, 'handle'>; requests: Request[] }>()
  let served = 0

  const server = setupServer(
    http.all(/.*/, ({ request }) => {
      const { hostname } = new URL(request.url)
      const entry = fakes.get(hostname)
      // A Request that is collected stops passing on its abort signal.
      entry?.requests.push(request)
      if (entry) return entry.fake.handle(request)
      // With no answer from us, the request goes on its way.
      if (LOOPBACK.includes(hostname)) return undefined
      // Never answering is the one thing that stops an agent which retries for ever.
      if (hostname.endsWith('.fake.invalid')) return new Promise<never>(() => {})
      onStray(request.url)
      return request.method === 'POST'
        ? errorResponse(403, `Tests do not reach ${hostname}`)
        : Response.error()
    }),
  )
  // msw clones each response. Until the clone is cancelled, the SDK's own cancel never returns.
  for (const event of ['response:mocked', 'response:bypass'] as const) {
    server.events.on(event, ({ response }) => void response.body?.cancel().catch(() => {}))
  }
  const direct = globalThis.fetch
  server.listen({ onUnhandledRequest: 'error' })
  // Through msw, a real response cannot be cancelled or aborted halfway, as a web client must.
  globalThis.fetch = new Proxy(globalThis.fetch, {
    apply(mocked, _, [input, init]) {
      const isLoopback = LOOPBACK.includes(URL.parse(input.url ?? input)?.hostname ?? '')
      return (isLoopback ? direct : mocked)(input, init)
    },
  })

  return {
    serve(fake) {
      const hostname = `api-${++served}.fake.invalid`
      fakes.set(hostname, { fake, requests: [] })
      return { url: `http://${hostname}`, close: async () => void fakes.delete(hostname) }
    },
    close: () => server.close(),
  }
}
