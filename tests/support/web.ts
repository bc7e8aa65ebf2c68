// A web server of the test's own, on a loopback port. It records what it was asked for.
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { guard } from './guard.ts'

/** A string is served as HTML. */
export type Page = string | ((response: ServerResponse) => void)

export interface Site {
  port: number
  /** Such as `127.0.0.1:4000`. */
  host: string
  url(path?: string): string
  /** The path of each request, in order. */
  hits: string[]
}

export async function site(pages: Record<string, Page> = {}): Promise<Site> {
  const hits: string[] = []
  const server = createServer(({ url = '' }, response) => {
    hits.push(url)
    const page = pages[url.split('?')[0]] ?? served('Not here.', 'text/html', 404)
    const answer = typeof page === 'string' ? served(page, 'text/html; charset=utf-8') : page
    answer(response)
  })
  guard().cleanups.push(() => void server.close().closeAllConnections())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  const host = `127.0.0.1:${port}`
  return { port, host, hits, url: (path = '/') => `http://${host}${path}` }
}

export function served(body: string | Buffer, type: string, status = 200) {
  return (response: ServerResponse): void =>
    void response.writeHead(status, { 'content-type': type }).end(body)
}

export function redirect(location: string, status = 302): Page {
  return (response) => void response.writeHead(status, { location }).end()
}
