// /cost: shows what the meter has counted.
import type { Meter } from '../context/cost.ts'
import type { Command } from '../interaction/repl.ts'

export const costCommand = (meter: Meter): Command => ({
  name: 'cost',
  help: 'Show the tokens and money spent so far',
  run: () => describe(meter),
})

const describe = ({ requests, usage, dollars }: Meter): string => `Requests:    ${requests}
Input:       ${usage.input_tokens} tokens
Cache write: ${usage.cache_creation_input_tokens} tokens
Cache read:  ${usage.cache_read_input_tokens} tokens
Output:      ${usage.output_tokens} tokens
Cost:        ${dollars === undefined ? 'unknown, as this model has no known price' : `about $${dollars.toFixed(4)}`}`
