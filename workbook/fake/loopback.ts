// Serves a request handler on a loopback port, for an agent that runs as a process of its own.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import type { Fake } from './types.ts'
import { errorResponse } from './wire.ts'

export interface Listening {
  url: string
  close(): Promise<void>
}

const LINE_FEED = 10

type Handler = Pick<Fake, 'handle'>

export async function listen(handler: Handler): Promise<Listening> {
  const server = createServer((incoming, outgoing) => {
    // Whoever broke off, a dropped connection is all that is left to say.
    relay(handler, incoming, outgoing).catch(() => outgoing.destroy())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}

async function relay(
  handler: Handler,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const gone = new AbortController()
  const body = await buffer(incoming)
  const request = new Request(`http://127.0.0.1${incoming.url}`, {
    method: incoming.method,
    headers: incoming.headers as Record<string, string>,
    body: body.length > 0 ? body : undefined,
    signal: gone.signal,
  })
  // A Request's signal follows ours only while the Request is alive, so this listener holds it.
  outgoing.on('close', () => request.signal.aborted || outgoing.writableFinished || gone.abort())

  const response = await handler
    .handle(request)
    .catch((error: Error) => errorResponse(500, error.message, { 'x-should-retry': 'false' }))
  outgoing.writeHead(response.status, Object.fromEntries(response.headers))
  for await (const chunk of response.body ?? []) {
    const flushed = new Promise((done) => outgoing.write(chunk, done))
    // Whole events may share a packet. A cut inside one must reach the reader as a cut.
    if (chunk.at(-1) !== LINE_FEED) await flushed
  }
  outgoing.end()
}
