// The relay that a live run goes through, with the fake standing in for the live server.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Anthropic from '@anthropic-ai/sdk'
import { expect, onTestFinished, test } from 'vitest'
import { listen } from '../fake/loopback.ts'
import { call, dropped, hang, httpError, streamError, together } from '../fake/replies.ts'
import { liveSettings } from '../run/live.ts'
import { createRelay } from '../run/relay.ts'
import { scratchFolder } from './cli.ts'
import { assistant, body, use, user } from './fake/requests.ts'
import { LIVE_KEY, liveServer } from './running.ts'

async function relayTo(reply, apiKey?) {
  const { fake, url } = await liveServer({ respond: () => reply })
  const seen = []
  const relay = createRelay({ url, key: LIVE_KEY, fetch }, (exchange) => seen.push(exchange))
  const server = await listen(relay)
  onTestFinished(server.close)
  const { messages } = new Anthropic({
    apiKey: apiKey ?? relay.pass,
    baseURL: server.url,
    maxRetries: 0,
    openTelemetry: false,
  })
  return { fake, seen, messages }
}

test('a reply is recorded as the server sent it, streamed or not', async () => {
  const { fake, seen, messages } = await relayTo({
    ...together('Grüße 😀', call('look', { at: 'é\n' })),
    thinking: 'Hm.',
  })
  await messages.stream(body()).finalMessage()
  await messages.create(body())
  await expect.poll(() => seen).toHaveLength(2)
  expect(seen.map(({ reply }) => reply)).toEqual(fake.exchanges.map(({ reply }) => reply))
})

test('text arrives before the reply has ended, and an interrupted reply is recorded', async () => {
  const { seen, messages } = await relayTo(hang('So far'))
  const stream = messages.stream(body()).on('text', (_, all) => all === 'So far' && stream.abort())
  await expect(stream.finalMessage()).rejects.toThrow('aborted')
  await expect
    .poll(() => seen)
    .toMatchObject([{ reply: { content: [{}, { text: 'So far' }] }, fault: {} }])
})

test.each([
  [
    httpError(429, 'Slow down', { 'retry-after': '7' }),
    { kind: 'status', status: 429, message: 'Slow down' },
  ],
  [streamError('So far'), { kind: 'error-event' }],
  [dropped('So far'), { kind: 'truncate' }],
])('a fault reaches both the agent and the trace: %#', async (reply, fault) => {
  const { seen, messages } = await relayTo(reply)
  const error = await messages
    .stream(body())
    .finalMessage()
    .catch((thrown) => thrown)
  expect(error).toBeInstanceOf(Error)
  expect(error.headers?.get('retry-after') ?? undefined).toBe(reply.fault.headers?.['retry-after'])
  await expect.poll(() => seen).toMatchObject([{ fault }])
})

test("a server's refusal is given its rule", async () => {
  const { seen, messages } = await relayTo(together())
  await expect(
    messages.create(body({ messages: [user('a'), assistant(use()), user('b')] })),
  ).rejects.toThrow('400')
  await expect.poll(() => seen[0]?.refusal?.rule).toBe('unanswered-call')
})

test('a client without the pass gets nothing sent on', async () => {
  const { fake, messages } = await relayTo(together(), 'a guess')
  await expect(messages.create(body())).rejects.toMatchObject({ status: 401 })
  expect(fake.exchanges).toEqual([])
})

test.each(['localhost:8080', 'ftp://host.invalid', 'http://me:secret@host.invalid'])(
  '%s is no address for --live',
  (address) => {
    const env = { ANTHROPIC_API_KEY: 'word', ANTHROPIC_BASE_URL: address }
    expect(() => liveSettings(scratchFolder(), env)).toThrow('not a plain web address')
  },
)

function settingsFrom(content) {
  const root = scratchFolder()
  writeFileSync(join(root, '.env'), content)
  return liveSettings(root, {})
}

const LOCAL = 'http://localhost:8080'

test.each([
  `ANTHROPIC_API_KEY=word\n   \nANTHROPIC_BASE_URL=${LOCAL}`,
  `ANTHROPIC_API_KEY=word\n  # my server\nANTHROPIC_BASE_URL=${LOCAL}`,
  `ANTHROPIC_MODEL=\r\nexport ANTHROPIC_API_KEY = "word"\r\n\tanthropic_base_url=${LOCAL} # mine`,
  Buffer.from(`\ufeffANTHROPIC_API_KEY=word\r\nANTHROPIC_BASE_URL=${LOCAL}\r\n`, 'utf16le'),
])('an untidy .env keeps its server: %#', (content) => {
  expect(settingsFrom(content)).toMatchObject({
    url: LOCAL,
    key: 'word',
    model: 'claude-sonnet-5-6',
  })
})

test('in .env, an empty value means unset, and a line that sets nothing is refused', () => {
  const key = 'ANTHROPIC_API_KEY=word\n'
  expect(settingsFrom(`${key}ANTHROPIC_BASE_URL=`).url).toBe('https://api.anthropic.com')
  expect(() => settingsFrom(`${key}set ANTHROPIC_BASE_URL=${LOCAL}`)).toThrow(/Line 2 .* not set/)
})
