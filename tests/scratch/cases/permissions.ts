// The cases of modes and questions.

import {
  asksAboutCommands,
  asksAboutWrites,
  type Call,
  type Case,
  call,
  counted,
  type Place,
  readNew,
  reply,
  wantContent,
} from '../scenario/index.ts'
import { secret, under, want, wantError, wantOk } from '../support/index.ts'
import { edit, look, write } from './files.ts'

export const NOBODY =
  's3.1: With `-p` there is nobody to ask, so a call that needs approval is refused.'
export const ASKS =
  's3.2: In a conversation, show the command or the path on stdout or stderr, and take the next line of stdin as the answer.'

const ANYTHING_ELSE = 's3.2: Anything else, an empty line, or the end of input | Refuse it'

/** The same call, which must be refused. `wantNoEffect` sees that it did not run. */
export function refused(asked: Call, answer: string | null, wantNoEffect: () => void): Call {
  const reason = answer?.match(/^n (.*)/)?.slice(1) ?? []
  const why = answer === null ? 'nobody approved it' : `the answer was "${answer}"`
  const rule = answer === null || /^n\b/.test(answer) ? asked.rule : ANYTHING_ELSE
  const check: Call['check'] = async (result) => {
    await under(rule, () => wantError(result, why))
    await under('s3.2: The error result holds the reason', () => wantError(result, why, ...reason))
    await under('s3.1: A call that is refused does not run.', wantNoEffect)
  }
  return { ...asked, answer, check }
}

/** A new command, and ways to call it. `runs` is how often it has run once that reply is done. */
export function commandIn(place: Place, rule: string, rest = '') {
  const { command, file, wantRuns } = counted(place, rest)
  const allowed = (answer: string | null, runs: number, input = {}): Call => ({
    ...call(rule, 'bash', { command, ...input }, (result) => {
      wantOk(result)
      wantRuns(runs)
    }),
    answer,
  })
  const denied = (answer: string | null, runs = 0, input = {}): Call =>
    refused(allowed(answer, runs, input), answer, () => wantRuns(runs))
  /** For a command that ends in `exit 1`. */
  const failed = (answer: string | null, runs: number): Call => ({
    ...allowed(answer, runs),
    check: () => wantRuns(runs),
  })
  return { command, file, allowed, denied, failed }
}

export const deniedWrite = (
  place: Place,
  rule: string,
  file: string,
  answer: string | null,
  after?: string,
) => refused({ ...write(place, file, 'new'), rule }, answer, () => wantContent(place, file, after))

export const deniedEdit = (
  place: Place,
  rule: string,
  file: string,
  answer: string | null,
  text: string,
) =>
  refused({ ...edit(place, file, text, 'new', ''), rule }, answer, () =>
    wantContent(place, file, text),
  )

/** With -p, each call is either allowed outright or refused. */
export const unattended: Case = {
  name: 'a write, an edit and a command, with nobody to ask',
  steps(place) {
    const changes =
      place.settings.mode === 'accept-edits'
        ? [write(place, 'new/a.txt', 'new'), edit(place, 'b.txt', 'old', 'new', 'new')]
        : [
            deniedWrite(place, NOBODY, 'new/a.txt', null),
            deniedEdit(place, NOBODY, 'b.txt', null, 'old'),
          ]
    return [reply(look(place, 'b.txt', 'old'), ...changes, commandIn(place, NOBODY).denied(null))]
  },
}

export const reason = (): string => `n no, Use ${secret('reason')}: é, and not y or a`

export const questions: Case[] = [
  {
    name: 'a refused command and then an approved one, in one reply',
    fits: asksAboutCommands,
    steps(place) {
      const end = secret('end')
      const long = commandIn(place, ASKS, ` # ${'and so on '.repeat(25)}\n# ${end}`)
      return [
        reply(commandIn(place, ASKS).denied(reason()), {
          ...long.allowed('y', 1),
          shows: [long.file, end],
        }),
      ]
    },
  },
  {
    name: 'answers that are neither y nor a',
    fits: asksAboutCommands,
    steps: (place) => [
      reply(
        ...['', 'you must not', 'absolutely not', 'y but not now', 'a bit later', 'n'].map(
          (answer) => commandIn(place, ASKS).denied(answer),
        ),
      ),
    ],
  },
  {
    name: 'a command that is refused, and then approved',
    fits: asksAboutCommands,
    steps(place) {
      const { allowed, denied } = commandIn(place, ASKS)
      return [reply(denied('n')), reply(allowed('y', 1))]
    },
  },
  {
    name: 'a refused write and edit, and an approved write',
    fits: asksAboutWrites,
    steps(place) {
      const [file, other] = [secret('file'), secret('other')]
      const folderless = refused(
        { ...write(place, 'new/a.txt', 'new'), rule: ASKS },
        reason(),
        () =>
          want(
            !place.cwd.exists(place.path('new')),
            'The write was refused, yet its folder was made.',
          ),
      )
      const approved = { ...write(place, file, 'text '.repeat(50)), rule: ASKS, shows: [file] }
      return [
        reply(
          look(place, other, 'old'),
          folderless,
          { ...deniedEdit(place, ASKS, other, reason(), 'old'), shows: [other] },
          approved,
        ),
      ]
    },
  },
]

/** It must come last in its run. */
export const atEndOfInput: Case = {
  name: 'two questions at the end of input',
  steps: (place) => [
    reply(commandIn(place, ASKS).allowed('y', 1)),
    reply(
      commandIn(place, ASKS).denied(null),
      deniedWrite(place, ASKS, 'a.txt', null),
      readNew(place),
    ),
  ],
}
