// m1: its tasks, blanks and hints.
import type { Milestone } from './types.ts'

export const milestone: Milestone = {
  id: 'm1',
  folder: 'm1-loop',
  title: 'Model, tools and a loop',
  summary:
    'The loop that turns a chat into an agent, and two tools with which it can look around a project.',
  ideas: ['core/tool.ts', 'core/conversation.ts', 'chat.ts', 'tools/list-directory.ts'],
  changes: [
    'app.ts',
    'core/events.ts',
    'core/model.ts',
    'core/reply.ts',
    'core/turn.ts',
    'interaction/options.ts',
    'interaction/repl.ts',
    'interaction/screen.ts',
    'package.json',
    'providers/anthropic.ts',
  ],
  tasks: [
    {
      id: 'm1.1',
      title: 'The loop',
      file: 'core/agent.ts',
      blanks: {
        loop: {
          brief:
            "Call `ask(conversation, signal, emit)` and append the reply, unless it refused. If it made no calls, return `stopOf(reply)`. Otherwise await `answer(call, reply, agent)` for each call in turn, append all the results as one user message, and go round again. After `maxTurns` requests, return 'max_turns'.",
          code: "return todo<Stop>('m1.1')",
        },
      },
      hints: [
        'The model cannot run anything. A `tool_use` block is a request to you, and the model learns the outcome only if your next request holds it.',
        'Count requests in a for loop. In each round: ask; return if refused; append the reply; pick out its `tool_use` blocks; return if there are none; await `answer` for each, one at a time; append one user message with every result.',
      ],
    },
    {
      id: 'm1.2',
      title: 'Calls that go wrong',
      file: 'core/calls.ts',
      blanks: {
        'run-call': {
          brief:
            "Check the call's input against the tool's schema, run the tool on the parsed input, and return an `okResult`. Never throw: an unknown tool, bad input and a tool that throws each get an `errorResult` that the model can act on.",
          code: "// Until then, this trusts the model and the tool completely.\nconst trusted = tool as Tool\nreturn todo('m1.2', okResult(call, await trusted.execute(trusted.schema.parse(call.input), ctx)))",
        },
      },
      hints: [
        'A mistake by the model is no reason to stop. It will correct itself if it is told what was wrong and what would be right.',
        'Three guards, in order. No tool: name the ones that exist. `safeParse` fails: pass on `z.prettifyError`. `execute` throws: pass on `messageOf` the error.',
      ],
    },
    {
      id: 'm1.3',
      title: 'read_file',
      file: 'tools/read-file.ts',
      blanks: {
        description: {
          brief:
            'Tell the model when to use read_file, that it gets numbered lines back, and which tool to use instead for a folder.',
          code: "return ''",
        },
        page: {
          brief:
            'Show each line after its number and a tab, clipped to MAX_LINE_CHARS. Stop at MAX_LINES or MAX_PAGE_CHARS, and then say `start_line=N` for the next page. Say so if the file is empty, and throw an error with the number of lines if `start` is past its end.',
          code: "return todo<string>('m1.3')",
        },
      },
      hints: [
        'Whatever you return stays in every later request. Decide how much is enough, and leave the model a way to get the rest.',
        'Deal with an empty file and a start past the end first. Then walk from `start` to the smaller of `end` and the line count. Before adding each numbered, clipped line, check both limits; if one is hit, end with a note that gives this line as the next start_line.',
      ],
    },
    {
      id: 'm1.4',
      title: 'Close the calls that must not run',
      file: 'core/agent.ts',
      blanks: {
        'close-calls': {
          brief:
            'Return an `errorResult` that says "cancelled" if the user has interrupted, or "cut off" if the reply ran out of room in the middle of this call. Otherwise return undefined.',
          code: "return todo('m1.4', undefined)",
        },
      },
      hints: [
        'There are two moments at which running a call is wrong: when the user no longer wants it, and when the model never finished saying it. Skipping it in silence is wrong too.',
        'Check the signal first. Then ask `stopOf` whether the reply was cut off: only its last block can be unfinished.',
      ],
    },
  ],
}
