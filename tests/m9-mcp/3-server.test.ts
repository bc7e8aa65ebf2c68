// m9.3: the notes server, spoken to directly and then through the agent.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { TSX } from '../../workbook/launcher/typescript.ts'
import { throwIfBlank } from '../support/guard.ts'
import { call, core, expect, field, project, secret, task } from '../support/index.ts'
import { targetAgent } from '../support/target.ts'
import { mcpJson, TRUST } from './servers.ts'

function notesServer() {
  const script = join(targetAgent().folder, 'mcp/notes-server.ts')
  return { command: process.execPath, args: ['--import', TSX, script] }
}

const use = (name: string, input?: object) => ({
  method: 'tools/call',
  params: { name, arguments: input },
})

/** Sends these requests to a new server, and returns its answers. A string is sent as it is. */
async function send(...requests: (object | string)[]) {
  const { command, args } = notesServer()
  const server = spawn(command, args, { timeout: 10_000, killSignal: 'SIGKILL' })
  const lines = requests.map((request, id) =>
    typeof request === 'string' ? request : JSON.stringify({ jsonrpc: '2.0', id, ...request }),
  )
  server.stdin.on('error', () => {}).end(`${lines.join('\n')}\n`)
  const [stdout, stderr] = await Promise.all([text(server.stdout), text(server.stderr)])
  throwIfBlank(stderr)
  const answers = stdout.split('\n').filter(Boolean)
  const stray = answers.find((line) => !line.startsWith('{"jsonrpc"'))
  expect(stray, 'stdout is the wire, so log with console.error').toBeUndefined()
  expect(answers, `each request needs one answer\n${stderr}`).toHaveLength(requests.length)
  return answers.map((line) => JSON.parse(line))
}

task('m9.3', () => {
  core('it introduces itself, answers a ping and lists its tools', async () => {
    const hello = { method: 'initialize', params: { protocolVersion: '2025-11-25' } }

    const [greeting, pong, list] = await send(hello, { method: 'ping' }, { method: 'tools/list' })

    expect(greeting.result, 'the answer to initialize').toMatchObject({
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: expect.stringMatching(/\S/), version: expect.stringMatching(/\S/) },
    })
    expect(pong.result, 'the answer to ping is an empty result').toEqual({})
    expect(list.result?.tools, 'the answer to tools/list').toEqual(
      expect.arrayContaining(
        ['add_note', 'list_notes'].map((name) => expect.objectContaining({ name })),
      ),
    )
  })

  core('a bad request is a protocol error, and bad input is a result', async () => {
    const [method, tool, input, list] = await send(
      { method: 'resources/list' },
      use('burn_notes', {}),
      use('add_note', { text: 1234 }),
      use('list_notes', {}),
    )

    expect(method.error, 'an unknown method is METHOD_NOT_FOUND, by name').toMatchObject({
      code: -32601,
      message: expect.stringContaining('resources/list'),
    })
    expect(tool.error, 'an unknown tool is INVALID_PARAMS, by name').toMatchObject({
      code: -32602,
      message: expect.stringContaining('burn_notes'),
    })
    expect(input.result, 'the model should be able to read this, and try again').toMatchObject({
      isError: true,
      content: [{ type: 'text', text: expect.stringContaining('text') }],
    })
    expect(list.result?.content[0].text, 'say that there are no notes').toMatch(/no notes/i)
  })

  core('the agent keeps notes in your server', async () => {
    const [first, second] = [secret(), secret()]
    const app = project(mcpJson({ notes: notesServer() }))

    const run = await app.ask(
      'Keep these.',
      [
        call('mcp__notes__add_note', { text: first }),
        call('mcp__notes__add_note', { text: second }),
        call('mcp__notes__list_notes', {}),
        'Done.',
      ],
      TRUST,
    )

    throwIfBlank(run.stderr)
    const [added, , listed] = run.results
    expect(added.isError, 'add_note should succeed').toBe(false)
    expect(added.text, 'add_note should say what it did').not.toBe('(no output)')
    expect(listed.text, 'list_notes shows every note, a line each, oldest first').toMatch(
      new RegExp(`${first}.*\\n.*${second}`),
    )
  })

  field('a request with parts missing does not bring the server down', async () => {
    const [noParams, noInput, noJson, pong] = await send(
      { method: 'tools/call' },
      use('add_note'),
      'hello?',
      { method: 'ping' },
    )

    expect(noParams.error?.code, 'a call that names no tool').toBe(-32602)
    expect(noInput.result?.isError, 'a call with no arguments').toBe(true)
    expect(noJson.error?.code).toBe(-32700)
    expect(pong.result).toEqual({})
  })
})
