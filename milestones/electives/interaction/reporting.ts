// Two things that a listener cannot learn from the loop's own events: whole replies, and refusals.
import { chain, type Middleware } from '../core/chain.ts'
import type { Emit } from '../core/events.ts'
import type { Ask } from '../core/model.ts'
import type { Tool } from '../core/tool.ts'
import type { Screen } from './screen.ts'

/** Shows a spinner until the reply has come, then reports it. */
export function reportReplies(screen: Screen): Middleware<Ask> {
  return (ask) => async (conversation, signal, emit) => {
    const reply = await screen.spinner.during(() => ask(conversation, signal, emit))
    emit({ type: 'reply', reply })
    return reply
  }
}

/** Chains `guards`, and reports each call that they do not let through. */
export function reportDenials(guards: Middleware<Tool>[], emit: Emit): Middleware<Tool> {
  return (tool) => ({
    ...tool,
    async execute(input, ctx) {
      let reached = false
      const execute: Tool['execute'] = (...args) => {
        reached = true
        return tool.execute(...args)
      }
      try {
        return await chain(guards)({ ...tool, execute }).execute(input, ctx)
      } finally {
        if (!reached && !ctx.signal.aborted) emit({ type: 'denied', toolCallId: ctx.toolCallId })
      }
    },
  })
}
