// A small MCP server that misbehaves to order. Its one argument is JSON: see Stub in servers.ts.
import { appendFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const { tools = [{ name: 'echo' }], fault, stubborn } = JSON.parse(process.argv[2])

writeFileSync('server.pid', `${process.pid}\n`)
if (fault === 'exits') {
  console.error('no database here')
  process.exit(1)
}
if (stubborn) {
  process.on('SIGTERM', () => writeFileSync('server.warned', ''))
  setTimeout(() => {}, 60_000)
}

function initialize({ protocolVersion }) {
  if (fault === 'silent') return undefined
  if (fault === 'broken start')
    return { error: { code: -32603, message: 'the licence has expired' } }
  const capabilities = fault === 'no tools' ? {} : { tools: {} }
  return { result: { protocolVersion, capabilities, serverInfo: { name: 'stub', version: '1' } } }
}

/** One tool a page. */
function list({ cursor = '0' } = {}) {
  if (fault === 'silent list') return writeFileSync('server.asked', '')
  if (fault === 'broken list') return { error: { code: -32603, message: 'the index is corrupt' } }
  const at = Number(cursor)
  const nextCursor = at + 1 < tools.length ? `${at + 1}` : undefined
  return { result: { tools: [{ inputSchema: { type: 'object' }, ...tools[at] }], nextCursor } }
}

/** The input says what to do. If it says nothing, the answer is the call itself. */
function call({ name, arguments: input = {} }) {
  appendFileSync('calls.log', `${name}\n`)
  if (input.exit) process.exit(1)
  if (input.hang) return undefined
  const echo = JSON.stringify({ name, input, args: process.argv.slice(3), env: process.env })
  const text = input.repeat ? 'x'.repeat(input.repeat) : echo
  return { result: input.result ?? { content: [{ type: 'text', text }] } }
}

const METHODS = { initialize, 'tools/list': list, 'tools/call': call }

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const body = METHODS[method]?.(params)
  if (body) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...body }))
}
