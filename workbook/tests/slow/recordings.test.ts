// Each recording in fake/replays/ replays through three right agents, and stops at a broken tool.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { secondSolution } from '../../authoring/verify/second.ts'
import { readAgent } from '../../base/files.ts'
import { milestones, pageOf } from '../../course/index.ts'
import { findRecording, layerOf, REPLAYS, recordingNames, usesUndo } from '../../run/recordings.ts'
import { readTrace } from '../../run/trace/record.ts'
import { ROOT, runWb } from '../cli.ts'
import { replayThrough, withBrokenTool } from '../replaying.ts'
import { workbookWith } from '../running.ts'

const recordings = recordingNames().map((name) => {
  const recording = findRecording(name, ROOT, '')
  const layer = layerOf(recording.title)
  const results = recording.steps.flatMap((step) => step.results)
  const tools = results.filter(({ isError }) => !isError).map((result) => result.name)
  const reference = readAgent(join(ROOT, 'solutions', milestones[layer].folder))
  return { name, recording, layer, tools, reference }
})

const TOOLS =
  'bash edit_file grep_search list_directory mcp__notes__add_note mcp__notes__list_notes read_file task todo_write write_file'.split(
    ' ',
  )

test('there are twelve or more, which use the tools that are broken below', () => {
  expect(recordings.length).toBeGreaterThanOrEqual(12)
  expect(new Set(recordings.flatMap(({ tools }) => tools))).toEqual(new Set(TOOLS))
})

test.each(recordings)('$name holds no prompt or tool description of the reference', ({ name }) => {
  const { exchanges } = readTrace(join(REPLAYS, `${name}.jsonl`))
  for (const { request } of exchanges) {
    const advice = 'Run workbook/authoring/strip-recording.ts on it.'
    expect(request.system, advice).toBeUndefined()
    for (const tool of request.tools ?? []) expect(Object.keys(tool), advice).toEqual(['name'])
    if (!request.tools) expect(request.messages, advice).toEqual([])
  }
})

test('every recording is labelled, and holds no path of the machine that made it', () => {
  const faulty = recordings.filter(({ name, recording }) => {
    const text = readFileSync(join(REPLAYS, `${name}.jsonl`), 'utf8')
    const isLabelled = recording.title.includes('model-written')
    return !isLabelled || /(?<![\w.])\/(tmp|home|Users|root|work|var|opt)\//.test(text)
  })
  expect(faulty.map(({ name }) => name)).toEqual([])
})

describe.each(recordings)('$name', ({ name, recording, layer, reference }) => {
  test.each([
    ['the reference', () => reference],
    ['the second solution', () => secondSolution(ROOT, milestones[layer])],
  ])('replays through %s', async (_, files) => {
    const { code, screen } = await replayThrough(files(), recording)
    expect(code, screen).toBe(0)
  })

  test.skipIf(usesUndo(recording.steps))('replays through the from-scratch reference', async () => {
    const { code, stderr } = await runWb(
      workbookWith(),
      `run s${layer} --solution --replay ${name}`,
    )
    expect(code, stderr).toBe(0)
  })
})

test('only a from-scratch program may do without list_directory', async () => {
  const { recording, reference } = recordings.find(({ name }) => name === 'wrong-path')
  const renamed = [...reference].map(([path, text]) => [
    path,
    text.replaceAll("'list_directory'", "'ls'"),
  ])
  const { code, screen } = await replayThrough(new Map(renamed), recording)
  expect([code, screen]).toEqual([1, expect.stringContaining('has no tool list_directory')])
})

test.each(milestones.slice(1, 10))("$id's lesson replays a recording of its layer", (milestone) => {
  const page = readFileSync(join(ROOT, pageOf(milestone)), 'utf8')
  const [, named] = new RegExp(`wb run ${milestone.id} --replay (\\S+)\n`).exec(page)
  expect(`m${recordings.find(({ name }) => name === named)?.layer}`).toBe(milestone.id)
})

test.each(TOOLS)('a broken %s stops a replay, and the difference is shown', async (tool) => {
  let run = { code: 0, screen: '' }
  for (const { recording, reference } of recordings.filter(({ tools }) => tools.includes(tool))) {
    if (run.code === 0) run = await replayThrough(withBrokenTool(reference, tool), recording)
  }
  expect(run.screen).toMatch(/The replay stopped.*The result of .*Recorded:.*The agent sent:/s)
  expect(run.code).toBe(1)
})
