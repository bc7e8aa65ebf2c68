// One streamed request to the Messages API.
import type Anthropic from '@anthropic-ai/sdk'

/** Sends `params`, passes on each piece of text as it arrives, and resolves to the whole reply. */
export async function streamReply(
  client: Anthropic,
  params: Anthropic.MessageStreamParams,
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<Anthropic.Message> {
  // #region m0.1 request
  const stream = client.messages.stream(params, { signal })
  stream.on('text', (text) => onText(text))
  // This rejects if the stream breaks off, where a loop over the raw events would just end.
  return await stream.finalMessage()
  // #endregion
}
