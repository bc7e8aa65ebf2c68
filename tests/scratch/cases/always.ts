// The cases of the answer "always".

import {
  asksAboutCommands,
  asksAboutWrites,
  type Call,
  type Case,
  call,
  reply,
} from '../scenario/index.ts'
import { secret } from '../support/index.ts'
import { edit, look, write } from './files.ts'
import { commandIn, deniedEdit, deniedWrite, questions, reason, refused } from './permissions.ts'

export const ALWAYS =
  's3.3: After `a`, do not ask again in this conversation about that exact command, or about writing to that file. Any other command or file still needs approval. `y` covers one call.'

export const remembering = (name: string, fits: Case['fits'], steps: Case['steps']): Case => ({
  name,
  fits,
  steps,
  needsMemory: true,
})

/**
 * Puts a refusal after the calls that need no question. A program that asks about one of those takes
 * that answer and fails there, and not at some later call whose answer it has used up.
 */
const guarded = (each: Case): Case => ({
  ...each,
  steps: (place) =>
    each.steps(place).map((step) => ({
      ...step,
      calls: step.calls.flatMap((call, at) =>
        call.answer === null && step.calls[at + 1]?.answer !== null
          ? [call, commandIn(place, ALWAYS).denied(`n ${secret('reason')}`)]
          : [call],
      ),
    })),
})

export const always: Case[] = [
  remembering(
    'a command again after "always", also with a timeout_ms',
    asksAboutCommands,
    (place) => {
      const [one, two] = [commandIn(place, ALWAYS), commandIn(place, ALWAYS)]
      return [
        reply(one.allowed('a', 2), one.allowed(null, 2), two.allowed('a', 1)),
        reply(one.allowed(null, 3, { timeout_ms: 30_000 }), two.allowed(null, 2)),
      ]
    },
  ),
  remembering('commands that are like one with "always"', asksAboutCommands, (place) => {
    const { command, allowed } = commandIn(place, ALWAYS, ' more.txt')
    const others = [
      `${command}; touch b`,
      `${command}\ntouch b`,
      `touch b\n${command}`,
      `${command} > b`,
      `B=1 ${command}`,
      command.replace(' more.txt', ''),
      command.replace('more', 'MORE'),
    ]
    const refusals = others.map((command) => refused(allowed('n', 2, { command }), 'n', () => {}))
    return [reply(allowed('a', 1)), reply(...refusals, allowed(null, 2))]
  }),
  remembering(
    'long commands that differ only in a space, a digit or quotes',
    asksAboutCommands,
    (place) => {
      const rest = `\necho ${'and so on '.repeat(30)}'# x y' 1 > ${place.path('a.txt')}`
      const { command, allowed, denied } = commandIn(place, ALWAYS, rest)
      const others = ["'# x  y' 1", "'# x y' 2", '# x y 1'].map((end) =>
        command.replace("'# x y' 1", end),
      )
      return [
        reply(allowed('a', 1)),
        reply(...others.map((command) => denied('n', 1, { command }))),
      ]
    },
  ),
  remembering('a command that fails, after y and after "always"', asksAboutCommands, (place) => {
    const { failed } = commandIn(place, ALWAYS, '; exit 1')
    return [reply(failed('y', 3), failed('a', 3), failed(null, 3)), reply(failed(null, 4))]
  }),
  remembering('the same call in one reply, after n and after y', asksAboutWrites, (place) => {
    const { allowed, denied } = commandIn(place, ALWAYS)
    return [
      reply(allowed('y', 1), denied('n', 1)),
      reply(denied('n', 2), allowed('y', 2)),
      reply(write(place, 'a.txt', 'new'), deniedWrite(place, ALWAYS, 'a.txt', 'n', 'new')),
    ]
  }),
  remembering('a command and a write again after y', asksAboutWrites, (place) => {
    const { allowed, denied } = commandIn(place, ALWAYS)
    return [
      reply(allowed('y', 1), write(place, 'a.txt', 'old')),
      reply(denied('n', 1), deniedEdit(place, ALWAYS, 'a.txt', 'n', 'old')),
    ]
  }),
  remembering(
    'a file again after "always", by other paths and by an edit',
    asksAboutWrites,
    (place) => {
      const again = (path: string, old_str: string, new_str: string): Call => ({
        ...edit(place, 'a.txt', old_str, new_str, 'four'),
        input: { path, old_str, new_str },
        rule: ALWAYS,
        answer: null,
      })
      const path = place.path('a.txt')
      return [
        reply(
          { ...write(place, 'a.txt', 'one', 'two'), answer: 'a' },
          { ...write(place, 'b.txt', 'one'), answer: 'a' },
          { ...write(place, 'a.txt', 'two'), rule: ALWAYS, answer: null },
        ),
        reply(again(`./${path}`, 'two', 'three'), again(place.cwd.path(path), 'three', 'four')),
      ]
    },
  ),
  remembering('a write after "always" to an edit, by a path with ..', asksAboutWrites, (place) => {
    place.write('sub/', '')
    const input = { path: place.path('sub/../a.txt'), content: 'three' }
    const edited = { ...edit(place, 'a.txt', 'one', 'two', 'two'), answer: 'a' }
    return [
      reply(look(place, 'a.txt', 'one'), edited),
      reply({ ...write(place, 'a.txt', 'three'), input, rule: ALWAYS, answer: null }),
    ]
  }),
  remembering(
    'files and a command that are like a file with "always"',
    asksAboutWrites,
    (place) => {
      const asCommand = call(ALWAYS, 'bash', { command: place.path('a.txt') }, () => {})
      return [
        reply({ ...write(place, 'a.txt', 'one'), answer: 'a' }),
        reply(
          ...['b.txt', 'sub/a.txt', 'a.txt.bak', 'a-txt', 'a.md'].map((file) =>
            deniedWrite(place, ALWAYS, file, 'n'),
          ),
          refused(asCommand, reason(), () => {}),
        ),
      ]
    },
  ),
].map(guarded)

export const alwaysInFailedTurn: Case = {
  name: '"always" in a turn that then gets a 400',
  steps(place) {
    const { allowed } = commandIn(place, ALWAYS)
    return [reply(allowed('a', 1)), { ...reply(), error: 400 }, reply(allowed(null, 2))]
  },
}

export const permissions = [...questions, ...always]
