// Sends a body that the Messages API would take to a Chat Completions server.
const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
  method: 'POST',
  headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
  body: JSON.stringify({
    model: process.env.OPENAI_MODEL,
    max_tokens: 1000,
    messages: [{ role: 'user', content: 'Read src/money.js' }],
    tools: [{ name: 'read_file', input_schema: { type: 'object' } }],
  }),
})
console.log(response.status, await response.text())
