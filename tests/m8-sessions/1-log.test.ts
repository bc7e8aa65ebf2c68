// m8.1: each change to the history is on disk as it happens.

import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { exported, thrownBy } from '../m5-subagents/direct.ts'
import { core, expect, field, project, task, textOf } from '../support/index.ts'
import { linesOf, logOf } from './logs.ts'

const load = () =>
  exported<(file: string, record: object) => void>('sessions/log.ts', 'writeRecord')
const modeOf = (path: string) => (statSync(path).mode & 0o777).toString(8)

task('m8.1', () => {
  core('each change to the history is one line of JSON', async () => {
    const app = project()

    await app.pipe(['Hello.', 'A poem, please.'], ['Hi.', 'Roses\nare red.'])

    const lines = linesOf(logOf(app))
    expect(lines, 'wanted a header and four messages, and no blank line').toHaveLength(5)
    const [header, ...records] = lines.map((line) => JSON.parse(line))
    expect(header, 'the first line should be the session record').toMatchObject({
      type: 'session',
      version: 1,
    })
    expect(
      records.map(({ message }) => textOf(message)),
      'wanted every message, in order',
    ).toEqual(['Hello.', 'Hi.', 'A poem, please.', 'Roses\nare red.'])
    expect(readFileSync(logOf(app), 'utf8'), 'end every record with a line break').toMatch(/\}\n$/)
  })

  core('a record is in the file as soon as writeRecord returns', async () => {
    const [app, writeRecord] = [project({ 'empty.jsonl': '' }), await load()]
    const records = [
      { type: 'append', text: `山 "😀"\r\n${'x'.repeat(200_000)}` },
      { type: 'replace', messages: [] },
    ]

    for (const [at, record] of records.entries()) {
      writeRecord(app.path('empty.jsonl'), record)

      const lines = app.read('empty.jsonl').split('\n')
      expect(lines.length - 1, 'each record should add one line, at once').toBe(at + 1)
      expect(
        isDeepStrictEqual(JSON.parse(lines[at]), record),
        'the line should be the record',
      ).toBe(true)
    }
  })

  core('missing folders are made, and only the user may read them or the log', async () => {
    const [app, writeRecord] = [project(), await load()]
    // A strict umask would hide a missing mode.
    const umask = process.umask(0o022)

    const writing = thrownBy(() => writeRecord(app.path('a/b/log.jsonl'), { type: 'session' }))
    process.umask(umask)

    expect(await writing, 'writeRecord should create every missing folder').toBeUndefined()
    expect(app.exists('a/b/log.jsonl'), 'writeRecord should create the log').toBe(true)
    expect(modeOf(app.path('a/b/log.jsonl')), 'a new log should have the mode 0o600').toBe('600')
    for (const folder of ['a', 'a/b']) {
      expect(modeOf(app.path(folder)), 'each new folder should have the mode 0o700').toBe('700')
    }
  })

  field('a record is not joined to half a line', async () => {
    const app = project()
    const run = await app.open(['Hi.', 'Still here.'])
    await run.send('Hello.')

    appendFileSync(logOf(app), '{"type":"app')
    await run.send('Are you there?')

    const [half, next] = linesOf(logOf(app)).slice(3)
    expect(half, 'if the file `endsMidLine`, start a new line').toBe('{"type":"app')
    expect(textOf(JSON.parse(next).message), 'the record should follow on the next line').toBe(
      'Are you there?',
    )
  })

  field('folders that were cleared away in mid-session are made again', async () => {
    const app = project()
    const run = await app.open(['Hi.', 'Still here.'])
    await run.send('Hello.')

    rmSync(app.home.path('.agent/sessions'), { recursive: true, force: true })
    await run.send('Are you there?')

    expect(linesOf(logOf(app)), 'the later records should be in a new log').toHaveLength(2)
    expect(statSync(dirname(logOf(app))).mode & 0o777, 'wanted the mode 0o700').toBe(0o700)
  })
})
