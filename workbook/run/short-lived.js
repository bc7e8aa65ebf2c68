// Runs first in an agent that we compile. V8 would optimise its code and Node's HTTP parser on
// another core, and wait for that before it exits, which doubles the cost of a short run.

import { setFlagsFromString } from 'node:v8'

// This loads fetch, while the code that Node has cached for it still fits the flags.
void Response
setFlagsFromString('--liftoff-only --no-opt')
