// What each rule on the messages refuses and accepts: turns, tool calls, thinking and images.

import { png } from '../../../../tests/support/images.ts'
import { assistant, marked, result, tool, use, user } from '../requests.ts'
import { answered, chat, effort, HAIKU, replied, system, thought, withEffort } from './setup.ts'

function image({
  side = 1,
  bytes = 64,
  media_type = 'image/png',
  data = png(side, 1, bytes),
} = {}) {
  return { type: 'image', source: { type: 'base64', media_type, data: data.toString('base64') } }
}
const many = (count, side) => chat(user(...Array(count).fill(image({ side }))))

export const MESSAGE_CASES = {
  'unanswered-call': {
    refuses: [
      answered('go on'),
      chat(assistant(use('a'), use('b')), user(result('a'))),
      chat(assistant(use()), user('wait'), assistant('ok'), user(result())),
    ],
    accepts: [
      answered(result()),
      chat(assistant(use('a'), use('b')), user(result('b')), user(result('a'))),
    ],
    says: 'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: a.',
  },
  'orphan-result': {
    refuses: [{ messages: [user(result())] }, answered(result(), result('b'))],
    accepts: [chat(assistant(use()), assistant('Looking.'), user(result()))],
    says: 'messages.0.content.0: unexpected `tool_use_id` found in `tool_result` blocks: a.',
  },
  'results-first': {
    refuses: [answered('Here:', result())],
    accepts: [answered(result(), 'And now?')],
  },
  'repeated-call-id': {
    refuses: [
      chat(assistant(use(), use()), user(result())),
      chat(assistant(use()), assistant(use()), user(result())),
    ],
    accepts: [chat(assistant(use()), user(result()), assistant(use()), user(result()))],
    says: 'messages.1.content.1: `tool_use` ids must be unique',
  },
  'repeated-result': { refuses: [answered(result(), result())], accepts: [answered(result())] },
  'empty-text': {
    refuses: [replied('', 'Hello.'), { system: [{ type: 'text', text: '' }] }],
    accepts: [answered(result('a', { content: '' })), { system: '' }],
  },
  'blank-text': {
    refuses: [
      replied('\n '),
      replied(thought, ' ', '\n'),
      { messages: [{ role: 'user', content: ' ' }] },
    ],
    accepts: [replied(' a '), replied(' ', 'a'), chat(assistant(' ', use()), user(result()))],
  },
  'empty-message': {
    refuses: [
      replied(),
      { messages: [{ role: 'user', content: '' }] },
      { ...chat({ ...effort, output_config: {} }), ...withEffort },
    ],
    accepts: [
      { messages: [effort, user('hi')], ...withEffort },
      { ...chat(assistant()), model: HAIKU },
      { messages: [assistant()], model: HAIKU, cache_control: { type: 'ephemeral' } },
    ],
  },
  'no-messages': { refuses: [{ messages: [] }], accepts: [chat(user('the same role twice'))] },
  'empty-error': {
    refuses: [
      answered(result('a', { is_error: true, content: '' })),
      answered(result('a', { is_error: true, content: undefined })),
    ],
    accepts: [
      answered(result('a', { content: undefined })),
      answered(result('a', { is_error: true })),
    ],
  },
  'wrong-role': {
    refuses: [chat(user(use())), replied(result()), chat(user(thought))],
    accepts: [replied(thought, 'Hello.')],
  },
  'system-position': {
    refuses: [{ messages: [system, user('hi')] }, chat(system, user('and?'))],
    accepts: [chat(system), chat(system, assistant('Yes.'), user('and?'))],
  },
  prefill: {
    refuses: [chat(assistant('Well,'))],
    accepts: [{ ...chat(assistant('Well,')), model: HAIKU }],
  },
  'thinking-edited': {
    refuses: [replied({ ...thought, thinking: 'Hm.' }, 'Hello.')],
    accepts: [replied(thought, 'Hello.')],
  },
  'bad-signature': {
    refuses: ['', 'made-up', `${thought.signature}x`].map((signature) =>
      replied({ ...thought, signature }, 'Hello.'),
    ),
    accepts: [replied('Hello.')],
  },
  'prefix-changed': {
    refuses: [
      { system: 'New.' },
      { tools: [tool()] },
      { messages: [user('ho'), assistant(thought, 'Hello.'), user('and?')] },
    ].map((change) => ({ ...replied(thought, 'Hello.'), ...change })),
    accepts: [
      { messages: [user(marked('hi')), assistant(thought, 'Hello.'), user('and?')] },
      {
        messages: [{ content: 'hi', role: 'user' }, assistant(thought, 'Hello.'), user('a fork')],
        model: 'claude-opus-5-6',
      },
      { ...replied(thought, 'Hello.'), system: 'New.', model: 'claude-opus-5' },
    ],
  },
  'ends-in-thinking': {
    refuses: [replied(thought)],
    accepts: [chat(assistant(thought, use()), user(result()))],
  },
  'call-name': {
    refuses: [chat(assistant({ ...use('a'), name: 'x'.repeat(201) }), user(result('a')))],
    accepts: [chat(assistant({ ...use('a'), name: 'x'.repeat(200) }), user(result('a')))],
  },
  'call-id': {
    refuses: [chat(assistant(use('a:1')), user(result('a:1')))],
    accepts: [chat(assistant(use('a-1_B')), user(result('a-1_B')))],
  },
  image: {
    refuses: [
      chat(user(image({ side: 8001 }))),
      chat(user(image({ media_type: 'image/bmp' }))),
      chat(user(image({ media_type: 'image/jpeg' }))),
      chat(user(image({ data: Buffer.from('no image') }))),
      chat(user(image({ bytes: 7.5 * 2 ** 20 + 1 }))),
      many(21, 2001),
      { ...many(101, 1), model: HAIKU },
    ],
    accepts: [many(20, 8000), many(21, 2000), chat(user(image({ bytes: 7.5 * 2 ** 20 })))],
  },
  'image-in-error': {
    refuses: [answered(result('a', { is_error: true, content: [image()] }))],
    accepts: [answered(result('a', { content: [image()] }))],
  },
  'result-status': {
    refuses: [answered(result('a', { status: 'failed', is_error: true }))],
    accepts: [answered(result('a', { status: 'failed' }))],
  },
}
