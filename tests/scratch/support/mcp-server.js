// A strict MCP server for s9's checks. It writes each message that it gets to mcp-messages.jsonl.

import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [word, folder, stubborn] = process.argv.slice(2)
const record = (text) => appendFileSync(`${folder}/mcp-messages.jsonl`, text)
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const text = (...texts) => texts.map((each) => ({ type: 'text', text: each }))
const error = (message) => ({ error: { code: -32600, message } })

const inputSchema = { type: 'object', properties: { key: { type: 'string' } }, required: ['key'] }
const tools = [{ name: 'lookup', description: `Looks up ${word}.`, inputSchema }]
let isReady = false

function answer({ jsonrpc, method, params }) {
  if (jsonrpc !== '2.0') return error('Every message needs "jsonrpc": "2.0".')
  if (method === 'initialize') {
    const { protocolVersion, capabilities, clientInfo } = params ?? {}
    if (!protocolVersion || !capabilities || !clientInfo?.name || !clientInfo.version) {
      return error('initialize needs protocolVersion, capabilities and clientInfo.')
    }
    const serverInfo = { name: 'checks', version: '1.0.0' }
    return { result: { protocolVersion, capabilities: { tools: {} }, serverInfo } }
  }
  if (!isReady) return error('Send initialize, then notifications/initialized with no id.')
  if (method === 'tools/list') return { result: { tools } }
  if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } }
  if (params?.name !== 'lookup') return error(`There is no tool ${params?.name}.`)

  const key = params.arguments?.key
  if (key === 'die') process.exit(1)
  if (key === 'reject') return error(`Rejected: ${process.env.VALUE}`)
  return {
    result: { content: text(`${key} is`, process.env.VALUE ?? 'unset'), isError: key === 'fail' },
  }
}

record('')
if (stubborn) setTimeout(() => {}, 60_000)
for await (const line of createInterface(process.stdin)) {
  record(`${line}\n`)
  const message = JSON.parse(line)
  if (message.id === undefined) {
    isReady ||= message.method === 'notifications/initialized'
    continue
  }
  // A server may speak between a request and its response.
  send({ method: 'notifications/message', params: { level: 'info', data: 'Working.' } })
  send({ id: message.id, ...answer(message) })
}
