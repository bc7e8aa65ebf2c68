// Reads a reply's server-sent events just before the SDK does, for what the SDK would not tell us.
import type Anthropic from '@anthropic-ai/sdk'
import type { Middleware } from '@anthropic-ai/sdk/core/middleware'
import { Stream } from '@anthropic-ai/sdk/core/streaming'

type OnEvent = (usage?: Partial<Anthropic.Usage>) => void

/** Calls `onEvent` for each event but a ping. */
export function watchEvents(onEvent: OnEvent): Middleware {
  function inspect(data: string): string {
    const event = JSON.parse(data)
    const holder = event.message ?? event
    // Some compatible servers send no usage, and the SDK fails without it.
    if (/^message_(start|delta)$/.test(event.type)) holder.usage ??= { output_tokens: 0 }
    onEvent(holder.usage)
    return JSON.stringify(event)
  }
  async function* inspected(response: Response): AsyncGenerator<Buffer> {
    for await (const { event, data } of Stream.rawEvents(response)) {
      const text = /^(message|content_block)_/.test(`${event}`) ? inspect(data) : data
      yield Buffer.from(`event: ${event}\ndata: ${text.replaceAll('\n', ' ')}\n\n`)
    }
  }
  return async (request, next) => {
    const response = await next(request)
    return response.ok ? new Response(inspected(response), response) : response
  }
}
