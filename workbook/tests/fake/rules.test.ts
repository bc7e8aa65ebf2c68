// Every rule of the fake refuses what breaks it, and nothing else.

import { describe, expect, test } from 'vitest'
import { RULES } from '../../fake/rules.ts'
import { post } from './requests.ts'
import { MESSAGE_CASES } from './rule-cases/messages.ts'
import { REQUEST_CASES } from './rule-cases/request.ts'
import { fake } from './rule-cases/setup.ts'

const CASES = { ...MESSAGE_CASES, ...REQUEST_CASES }

// Dialects belong to Chat Completions, and are in chat.test.ts.
describe.each(Object.keys(RULES).filter((rule) => rule !== 'dialect'))('%s', (rule) => {
  test('refuses what breaks it, in the shape of a real error', async () => {
    const { refuses, status = 400, type = 'invalid_request_error', says = '' } = CASES[rule]
    for (const [at, request] of refuses.entries()) {
      const answer = await post(fake, request)
      expect([answer.rule, answer.status], `case ${at}`).toEqual([rule, status])
      expect(answer.json).toEqual({
        type: 'error',
        error: { type, message: expect.stringContaining(at === 0 ? says : '') },
        request_id: answer.headers.get('request-id'),
      })
    }
  })

  test('accepts what comes close', async () => {
    for (const [at, request] of CASES[rule].accepts.entries()) {
      const answer = await post(fake, request)
      expect([answer.rule, answer.status], `case ${at}`).toEqual([undefined, 200])
    }
  })
})
