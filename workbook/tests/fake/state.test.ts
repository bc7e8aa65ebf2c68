// What the fake carries from one request to the next: thinking signatures and the prompt cache.

import { describe, expect, test } from 'vitest'
import { repeatedCallId } from '../../fake/read.ts'
import { stop } from '../../fake/replies.ts'
import { assistant, fakeWith, marked, post, result, tool, use, user } from './requests.ts'

describe('signatures', () => {
  async function threeRounds() {
    const messages = [user('one')]
    for (const next of ['two', 'three', 'four']) {
      // A new fake each time, as when a session is resumed.
      const { json } = await post(fakeWith(), { messages })
      messages.push(assistant(...json.content), user(next))
    }
    return messages
  }

  test.each([
    ['none', [], undefined],
    ['the oldest', [1], undefined],
    ['the newest', [5], undefined],
    ['all', [1, 3, 5], undefined],
    ['a middle one', [3], 'prefix-changed'],
  ])('with thinking dropped from %s', async (_, dropped, rule) => {
    const messages = (await threeRounds()).map((each, at) =>
      dropped.includes(at) ? assistant(each.content[1]) : each,
    )
    expect((await post(fakeWith(), { messages })).rule).toBe(rule)
  })

  test('rounds that are kept after a summary must lose their thinking', async () => {
    const [reply, prompt] = (await threeRounds()).slice(-2)
    const keeping = (kept) => post(fakeWith(), { messages: [user('A summary.'), kept, prompt] })
    expect((await keeping(reply)).rule).toBe('prefix-changed')
    expect((await keeping(assistant(reply.content[1]))).rule).toBeUndefined()
  })

  test('a tool may be added only if it is deferred', async () => {
    const messages = await threeRounds()
    const adding = (added) => post(fakeWith(), { messages, tools: [added] })
    expect((await adding(tool())).rule).toBe('prefix-changed')
    expect((await adding(tool({ defer_loading: true }))).rule).toBeUndefined()
  })

  test('a model that thinks only when asked sends no thinking', async () => {
    const { json } = await post(fakeWith(), { model: 'claude-haiku-4-5' })
    expect(json.content.map(({ type }) => type)).toEqual(['text'])
  })
})

test('a paused reply may be sent back as the last message', async () => {
  const fake = fakeWith({ respond: () => stop('pause_turn', 'Still looking.') })
  const { json } = await post(fake)
  expect((await post(fake, { messages: [user('hi'), assistant(...json.content)] })).status).toBe(
    200,
  )
})

describe('the cache', () => {
  const tokens = (count, letter = 'x') => letter.repeat(4 * count)
  const system = [marked(tokens(600))]

  function clocked() {
    const clock = { minutes: 0 }
    const fake = fakeWith({ now: () => clock.minutes * 60_000 })
    /** Tokens read, written and neither. */
    async function bill(request) {
      const { usage } = (await post(fake, request)).json
      return [usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.input_tokens]
    }
    return { clock, bill }
  }

  test('a marked prefix is written once and then read', async () => {
    const { bill } = clocked()
    expect(await bill({ system })).toEqual([0, 600, 1])
    expect(await bill({ system })).toEqual([600, 0, 1])
    expect(await bill({ system: tokens(600) }), 'no mark, no cache').toEqual([0, 0, 601])
  })

  test.each([
    ['claude-opus-4-6', 4096],
    ['claude-opus-4-7', 2048],
  ])('the minimum of %s is %i', async (model, least) => {
    const { bill } = clocked()
    expect(await bill({ system: [marked(tokens(least - 1))], model })).toEqual([0, 0, least])
    expect(await bill({ system: [marked(tokens(least))], model })).toEqual([0, least, 1])
  })

  test('a prefix under the minimum is not cached', async () => {
    const { bill } = clocked()
    expect(await bill({ system: [marked(tokens(511))] })).toEqual([0, 0, 512])
    expect(await bill({ system, model: 'claude-haiku-4-5' })).toEqual([0, 0, 601])
  })

  test('a change spoils what follows it, and not what comes before', async () => {
    const { bill } = clocked()
    const messages = [user(marked(tokens(100)))]
    await bill({ system, messages })
    expect(await bill({ system, messages: [user(marked(tokens(100, 'y')))] })).toEqual([
      600, 100, 0,
    ])
    expect(await bill({ system, messages, tool_choice: { type: 'none' } })).toEqual([600, 100, 0])
    expect((await bill({ system, messages, tools: [tool()] }))[0]).toBe(0)
    expect((await bill({ system, messages, model: 'claude-opus-5-6' }))[0]).toBe(0)
  })

  test.each([
    [19, 600],
    [20, 0],
  ])(
    'with %i blocks between an old mark and a new one, %i tokens are read',
    async (between, read) => {
      const { bill } = clocked()
      await bill({ messages: [user(marked(tokens(600)))] })
      const messages = [user(tokens(600), ...Array(between).fill('a'), marked('b'))]
      expect((await bill({ messages }))[0]).toBe(read)
    },
  )

  test('an entry lasts five minutes from its last use, or an hour if asked', async () => {
    const { clock, bill } = clocked()
    const hourly = [marked(tokens(700), '1h')]
    await bill({ system: hourly })
    const reads = []
    for (clock.minutes of [0, 4, 8, 14]) reads.push((await bill({ system }))[0])
    expect(reads).toEqual([0, 600, 600, 0])
    expect((await bill({ system: hourly }))[0]).toBe(700)
  })

  test('a top-level mark goes on the last block', async () => {
    const { bill } = clocked()
    expect(await bill({ system: tokens(600), cache_control: { type: 'ephemeral' } })).toEqual([
      0, 601, 0,
    ])
  })
})

test('a round that the history holds twice is found, although the API takes it', () => {
  const round = (id) => [assistant(use(id)), user(result(id))]
  expect(repeatedCallId({ messages: [...round('a'), ...round('b')] })).toBeUndefined()
  expect(repeatedCallId({ messages: [...round('a'), ...round('b'), ...round('a')] })).toBe('a')
})
