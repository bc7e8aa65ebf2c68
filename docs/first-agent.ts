// A whole agent: a model, two tools and a loop.
import { execSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import Anthropic from '@anthropic-ai/sdk'

// 1. The tools. The model gets a name, a description and a JSON Schema for each.
const string = { type: 'string' }
const tools: Anthropic.Tool[] = [
  {
    name: 'read_file',
    description: 'Read a text file.',
    input_schema: { type: 'object', properties: { path: string }, required: ['path'] },
  },
  {
    name: 'bash',
    description: 'Run a shell command, and return its output.',
    input_schema: { type: 'object', properties: { command: string }, required: ['command'] },
  },
]

// 2. The model can only ask for a tool. This function does the work.
function runTool(call: Anthropic.ToolUseBlock): Anthropic.ToolResultBlockParam {
  const { path, command } = call.input as Record<string, string>
  console.log(`● ${call.name} ${path ?? command}`)
  const output = call.name === 'bash' ? execSync(command) : readFileSync(path)
  return { type: 'tool_result', tool_use_id: call.id, content: output.toString() }
}

// 3. The history. The API remembers nothing, so every request carries all of it.
const messages: Anthropic.MessageParam[] = [{ role: 'user', content: process.argv[2] }]

// 4. The loop: ask the model, run the tools that it calls, send back the results, and ask again.
const client = new Anthropic()
const model = process.env.ANTHROPIC_MODEL ?? 'claude-sonnet-5-6'
while (true) {
  const reply = await client.messages.create({ model, max_tokens: 8000, tools, messages })
  messages.push({ role: 'assistant', content: reply.content })
  for (const block of reply.content) {
    if (block.type === 'text') console.log(block.text)
  }

  const calls = reply.content.filter((block) => block.type === 'tool_use')
  if (calls.length === 0) break
  messages.push({ role: 'user', content: calls.map(runTool) })
}
