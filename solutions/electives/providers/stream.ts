// Reads a reply's server-sent events just before the SDK does, for what the SDK would not tell us.
import type Anthropic from '@anthropic-ai/sdk'
import type { Middleware } from '@anthropic-ai/sdk/core/middleware'

type OnEvent = (usage?: Partial<Anthropic.Usage>, isCall?: boolean, thinking?: string) => void

/** Calls `onEvent` for each event but a ping, with its usage if it has any. */
export function watchEvents(onEvent: OnEvent): Middleware {
  return async (request, next) => {
    const response = await next(request)
    if (!response.ok || !response.body) return response
    const decoder = new TextDecoder()
    let rest = ''
    const byLine = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, out) {
        const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n')
        rest = lines.pop() ?? ''
        out.enqueue(Buffer.from(lines.map((line) => `${inspect(line, onEvent)}\n`).join('')))
      },
      flush: (out) => out.enqueue(Buffer.from(rest)),
    })
    return new Response(response.body.pipeThrough(byLine), response)
  }
}

function inspect(line: string, onEvent: OnEvent): string {
  if (!line.startsWith('data:') || /"type": ?"ping"/.test(line)) return line
  if (!/"type": ?"message_(start|delta)"/.test(line)) {
    const isThinking = /"type": ?"thinking_delta"/.test(line)
    const thinking = isThinking ? JSON.parse(line.slice('data:'.length)).delta?.thinking : undefined
    onEvent(undefined, /"type": ?"input_json_delta"/.test(line), thinking)
    return line
  }
  const event = JSON.parse(line.slice('data:'.length))
  const holder = event.message ?? event
  // Some compatible servers send no usage, and the SDK fails without it.
  holder.usage ??= { output_tokens: 0 }
  onEvent(holder.usage)
  return `data: ${JSON.stringify(event)}`
}
