// Prints what each chunk of a Chat Completions stream holds.
import OpenAI from 'openai'

const parameters = { type: 'object', properties: { path: { type: 'string' } } }
const stream = await new OpenAI().chat.completions.create({
  model: `${process.env.OPENAI_MODEL}`,
  messages: [{ role: 'user', content: 'Read src/money.js' }],
  tools: [{ type: 'function', function: { name: 'read_file', parameters } }],
  stream: true,
  stream_options: { include_usage: true },
})
for await (const { choices, usage } of stream) {
  console.log(JSON.stringify(usage ?? choices[0].finish_reason ?? choices[0].delta))
}
