// /cost: shows what the meter has counted.
import type { Meter } from '../context/cost.ts'
import type { Command } from '../interaction/repl.ts'
import type { Screen } from '../interaction/screen.ts'

export function costCommand(meter: Meter, screen: Screen): Command {
  return {
    name: 'cost',
    help: 'Show the tokens and money spent so far',
    run() {
      const { usage, dollars } = meter
      screen.print(`Requests:    ${meter.requests}
Input:       ${usage.input_tokens} tokens
Cache write: ${usage.cache_creation_input_tokens} tokens
Cache read:  ${usage.cache_read_input_tokens} tokens
Output:      ${usage.output_tokens} tokens
Cost:        ${dollars === undefined ? 'unknown, as this model has no known price' : `about $${dollars.toFixed(4)}`}`)
    },
  }
}
