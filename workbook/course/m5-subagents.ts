// m5: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm5',
  folder: 'm5-subagents',
  title: 'Spend tokens to buy context',
  summary:
    'A task tool runs the same loop on an empty history, with tools that only read, and brings back its conclusion alone.',
  ideas: [],
  changes: [
    'chat.ts',
    'context/prompt.ts',
    'core/conversation.ts',
    'core/events.ts',
    'interaction/screen.ts',
    'permissions/rules.ts',
  ],
  tasks: [
    {
      id: 'm5.1',
      title: 'The run',
      file: 'tools/task.ts',
      blanks: {
        run: {
          brief:
            "Start a new Conversation with `parent.system`, `tools` and `prompt`. Give it to `runAgent` with the parent's `ask`, `ctx.signal` and MAX_SUBAGENT_TURNS. Pass each event to `parent.emit` inside a subagent event. Return its `conclusion`.",
          code: "return todo<string>('m5.1')",
        },
      },
      hints: [
        'You have written this agent already. Look at what app.ts gives the loop, and ask of each thing: should a subagent share it, or have its own?',
        'Make the Conversation, with the tools as `describeTool` gives them, and append `userSays(prompt)`. Build a `run` from `runCall`, and an `emit` that wraps events. Await `runAgent`, then hand its stop and the messages to `conclusion`.',
      ],
    },
    {
      id: 'm5.2',
      title: "The subagent's tools",
      file: 'tools/task.ts',
      blanks: {
        tools: {
          brief: 'Return every tool that only reads, except task itself.',
          code: "const forNow = tools.filter(({ name }) => name === 'read_file')\nreturn todo<Tool[]>('m5.2', forNow)",
        },
      },
      hints: [
        'Later milestones add tools, so a list of names would go stale. What does every tool already say about itself? And what does task say?',
        'Filter by `risk`. Then leave out task by its name, since it counts as a read.',
      ],
    },
    {
      id: 'm5.3',
      title: 'What comes back',
      file: 'tools/task.ts',
      blanks: {
        conclusion: {
          brief:
            "If the subagent is done, return the text of its last message. If that was cut off, return it and say so. With no such text, or after any other stop, throw an error that says why and names the parent's next move.",
          code: "return todo<string>('m5.3', textOf(messages[messages.length - 1]))",
        },
      },
      hints: [
        'The parent sees only this string, and will believe it. What is the last thing that a subagent said, if it ran out of turns?',
        "Take `textOf` the last message, but only if it is the assistant's. Return it for done, and with a note for cut_off. Throw for all else, with the stop in the message.",
      ],
    },
  ],
}
