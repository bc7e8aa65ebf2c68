// The fake that every case is posted to, and the parts of a request that the cases share.

import { assistant, fakeWith, post, use, user } from '../requests.ts'

export const fake = fakeWith({ apiKey: 'key', window: 5000 })
export const [thought] = (await post(fake)).json.content

export const chat = (...messages) => ({ messages: [user('hi'), ...messages] })
export const answered = (...blocks) => chat(assistant(use()), user(...blocks))
export const replied = (...blocks) => chat(assistant(...blocks), user('and?'))
export const system = { role: 'system', content: 'Be brief.' }
export const effort = { role: 'system', output_config: { effort: 'low' } }
export const beta = (names) => ({ headers: { 'x-api-key': 'key', 'anthropic-beta': names } })
export const withEffort = beta('mid-conversation-output-config-2026-07-01')
export const HAIKU = 'claude-haiku-4-5'
