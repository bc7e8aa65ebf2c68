// The cases of an identical call that is made again, in one reply and across replies, with a change between.

import {
  type Call,
  type Case,
  call,
  counted,
  holds,
  type Place,
  readMissing,
  reply,
  SEES,
} from '../scenario/index.ts'
import { secret, wantNoText, wantOk } from '../support/index.ts'
import { write } from './files.ts'

/** A call that is made for its effect, which the calls after it show. */
const change = (name: string, input: object): Call => call(SEES, name, input, () => {})

/** It fails, but only once it has had its effect. */
const failing = (place: Place, script: string): Call =>
  change('bash', { command: counted(place, `; ${script}; exit 1`).command })

type Change = (place: Place, path: string, from: string, to: string) => Call

const changes: Record<string, Change> = {
  write_file: (_, path, __, content) => change('write_file', { path, content }),
  edit_file: (_, path, old_str, new_str) => change('edit_file', { path, old_str, new_str }),
  'a command that fails': (place, path, _, to) => failing(place, `echo ${to} > ${path}`),
}

const rereads = Object.entries(changes).map(
  ([name, changed]): Case => ({
    name: `the same read and search, before and after ${name}`,
    needsHistory: name === 'write_file',
    steps(place) {
      const texts = [secret('text'), secret('text'), secret('text')]
      const path = place.write('a.txt', texts[0])
      const looks = (at: number): Call[] => {
        const check: Call['check'] = (result) => wantOk(result, texts[at])
        return [
          call(SEES, 'read_file', { path }, check),
          call(SEES, 'grep_search', { pattern: '^text_', path }, check),
        ]
      }
      const next = (at: number) => [changed(place, path, texts[at - 1], texts[at]), ...looks(at)]
      return [reply(...looks(0)), reply(...next(1), ...next(2))]
    },
  }),
)

export const repeats: Case[] = [
  ...rereads,
  {
    name: 'a read that failed and a write, both again after the folder has been moved',
    steps(place) {
      // No other file has this name, since read_file may read one that does in its place.
      const [file, text] = [`sub/${secret('new')}.txt`, secret('text')]
      const written = write(place, file, text)
      const input = { path: place.path(file) }
      const moves = failing(place, `mv ${place.path('sub')} ${place.path('moved')}`)
      return [
        reply({ ...readMissing(place), input }, written),
        reply(moves, written, call(SEES, 'read_file', input, holds(text))),
      ]
    },
  },
  {
    name: 'the same glob, before and after a file is written and moved',
    steps(place) {
      const end = secret('end')
      const [old, now] = ['old', 'now'].map((name) => place.path(`${name}.${end}`))
      const find = (check: Call['check']) =>
        call(SEES, 'find_files', { pattern: `*.${end}` }, check)
      const moved = find((result) => {
        wantOk(result, now)
        wantNoText(result, old, 'which has been moved')
      })
      return [
        reply(find((result) => wantOk(result))),
        reply(
          change('write_file', { path: old, content: 'x' }),
          find((result) => wantOk(result, old)),
          failing(place, `mv ${old} ${now}`),
          moved,
        ),
      ]
    },
  },
  {
    name: 'the same command twice in a reply, and once more',
    steps(place) {
      const { command, wantRuns } = counted(place)
      const run = (times: number) =>
        call('s1.3: Answer them all, in order', 'bash', { command }, () => wantRuns(times))
      return [reply(run(2), run(2)), reply(run(3))]
    },
  },
]
