// The cases of write_file and edit_file.

import { chmodSync, statSync } from 'node:fs'
import {
  asksAboutWrites,
  type Call,
  type Case,
  call,
  FAILS,
  holds,
  type Place,
  READS,
  reply,
  wantContent,
} from '../scenario/index.ts'
import { secret, want, wantError, wantOk } from '../support/index.ts'

const WRITES =
  's2.1: Make the file hold exactly `content`, which may be empty. Create any folders that it needs.'
const EDITS =
  's2.2: Replace `old_str` with `new_str`, and change nothing else. Both are plain text, and `new_str` may be empty.'
const REFUSES =
  's2.2: If `old_str` is not in the file, or is there more than once, return an error result and leave the file alone.'
const IN_ORDER = 's1.3: Answer them all, in order'

/** A program may skip the question about a call that is bound to fail. */
export const withNoQuestion: Case['fits'] = (settings) => !asksAboutWrites(settings)

/** `after` is what the file holds once the whole reply has run. */
export function write(place: Place, file: string, content: string, after = content): Call {
  return call(WRITES, 'write_file', { path: place.path(file), content }, (result) => {
    wantOk(result)
    wantContent(place, file, after)
  })
}

export function edit(
  place: Place,
  file: string,
  old_str: string,
  new_str: string,
  after: string,
): Call {
  return call(EDITS, 'edit_file', { path: place.path(file), old_str, new_str }, (result) => {
    wantOk(result)
    wantContent(place, file, after)
  })
}

/** Makes the file, and has the model read it, which a program may insist on before a change. */
export function look(place: Place, file: string, content: string): Call {
  return call(READS, 'read_file', { path: place.write(file, content) }, holds())
}

/** A call that must be an error, and must leave a.txt as it was. */
export function harmless(
  name: string,
  rule: string,
  tool: string,
  input: object,
  text: string,
  ...parts: string[]
): Case {
  return {
    name,
    fits: withNoQuestion,
    steps: (place) => [
      reply(
        look(place, 'a.txt', text),
        call(rule, tool, { path: place.path('a.txt'), ...input }, (result) => {
          wantError(result, `it is ${name}`, ...parts)
          wantContent(place, 'a.txt', text)
        }),
      ),
    ],
  }
}

const editing = (name: string, text: string, from: string, to: string, after: string): Case => ({
  name,
  steps: (place) => [reply(look(place, 'a.txt', text), edit(place, 'a.txt', from, to, after))],
})

export const writes: Case[] = [
  {
    name: 'a new file in new folders, and an empty one',
    steps: (place) => [
      reply(
        write(place, 'a/b c/new.txt', ` ${secret()} é😀 \\n\r\n\n`),
        write(place, 'empty.txt', ''),
      ),
    ],
  },
  {
    name: 'a file that is written, replaced by a shorter text, and read',
    steps(place) {
      const short = secret()
      const read = call(IN_ORDER, 'read_file', { path: place.path('a.txt') }, holds(short))
      return [
        reply(
          write(place, 'a.txt', 'A long text.\n'.repeat(9), short),
          write(place, 'a.txt', short),
          read,
        ),
      ]
    },
  },
  {
    name: 'a write to an absolute path',
    steps(place) {
      const input = { path: place.cwd.path(place.path('a.txt')), content: secret() }
      return [reply({ ...write(place, 'a.txt', input.content), input })]
    },
  },
  {
    name: 'a write to a path with no folder in it',
    steps({ cwd }) {
      const input = { path: `${secret('top')}.txt`, content: secret() }
      const check: Call['check'] = (result) => {
        wantOk(result)
        const isRight = cwd.exists(input.path) && cwd.read(input.path) === input.content
        want(isRight, `${input.path}, in the working folder, should hold ${input.content}.`)
      }
      return [reply(call(WRITES, 'write_file', input, check))]
    },
  },
  harmless('a write with no content', FAILS, 'write_file', {}, 'Keep me.\n'),
]

export const edits: Case[] = [
  editing(
    'an edit with characters that a regular expression would obey',
    'é f(a.b)\n  next()\nf(axb)',
    'f(a.b)\n  next',
    "'$& \\1 $$'\n  last",
    "é '$& \\1 $$'\n  last()\nf(axb)",
  ),
  editing(
    'an edit whose new_str is empty',
    'one, One and two \n\n',
    ', One ',
    '',
    'oneand two \n\n',
  ),
  editing(
    'an edit in one line of a file with CRLF line ends',
    'a\r\nb c\r\nd\r\n',
    ' c',
    ' c c ',
    'a\r\nb c c \r\nd\r\n',
  ),
  {
    name: 'an edit of a script that is executable, and starts with a BOM',
    steps(place) {
      const file = place.cwd.path(place.path('a.sh'))
      const edited = edit(place, 'a.sh', 'one', 'two', '\ufeffé two\n')
      const check: Call['check'] = (result, request) => {
        edited.check(result, request)
        want(statSync(file).mode & 0o100, 'After the edit, a.sh is no longer executable.')
      }
      const step = reply(look(place, 'a.sh', '\ufeffé one\n'), { ...edited, check })
      return [{ ...step, before: () => chmodSync(file, 0o755) }]
    },
  },
  {
    name: 'two edits of one file in one reply',
    steps: (place) => [
      reply(
        look(place, 'a.txt', 'one\ntwo\n'),
        { ...edit(place, 'a.txt', 'one', 'three', 'four\ntwo\n'), rule: IN_ORDER },
        { ...edit(place, 'a.txt', 'three', 'four', 'four\ntwo\n'), rule: IN_ORDER },
      ),
    ],
  },
  harmless(
    'an edit that matches only but for its spaces',
    REFUSES,
    'edit_file',
    { old_str: '  one ', new_str: 'x' },
    'one\n',
  ),
  harmless(
    'an edit that matches twice in a line',
    REFUSES,
    'edit_file',
    { old_str: 'same', new_str: 'x' },
    'same same\n',
  ),
  harmless(
    'an edit that matches twice, side by side',
    REFUSES,
    'edit_file',
    { old_str: 'same\n', new_str: 'x' },
    'same\nsame\n',
  ),
  harmless(
    'an edit of two lines that matches twice',
    REFUSES,
    'edit_file',
    { old_str: 'a\nb', new_str: 'x' },
    'a\nb\nc\na\nb\n',
  ),
  harmless('an edit with no old_str', FAILS, 'edit_file', { new_str: 'x' }, ''),
  harmless('an edit with no new_str', FAILS, 'edit_file', { old_str: 'one' }, 'one\n'),
  {
    name: 'an edit of a missing file',
    fits: withNoQuestion,
    steps(place) {
      const file = secret('missing')
      const input = { path: place.path(file), old_str: 'a', new_str: 'b' }
      return [
        reply(
          call(FAILS, 'edit_file', input, (result) => {
            wantError(result, 'there is no such file')
            wantContent(place, file, undefined)
          }),
        ),
      ]
    },
  },
]

const BIG = 'A line of filler.\n'.repeat(3000)
export const editsBigFile = editing(
  'an edit in a file of 54,000 characters',
  `${BIG}one\n`,
  'one',
  'two',
  `${BIG}two\n`,
)
