// s5: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's5',
  name: 's5-subagents',
  title: 'Subagents',
  summary: 'Run the same loop on an empty history, and bring back only its answer.',
  tasks: [
    {
      id: 's5.1',
      title: 'The task tool',
      brief: 'Add a task tool that runs a subagent and returns its last reply.',
      hints: [
        'You have written a subagent already: it is your loop. What does the loop take from global variables?',
        'Pass the loop its messages, tools, system prompt and a way to show text. Have it return the text of the last reply. In task, call it with one message and with nothing shown.',
      ],
      code: ['Agent', 'newAgent', 'runAgent', 'task'],
    },
    {
      id: 's5.2',
      title: "A subagent's limits",
      brief: 'Give a subagent only the tools that read, and a turn limit.',
      hints: [
        'The list of tools in a request is only advice. What counts is the list in which you look a call up.',
        'Give the subagent a list of three tools, and use that list both for the request and for running calls. Give its loop a limit. If it hits that, let the parent get an error result.',
      ],
      code: ['runTool', 'task', 'newAgent'],
    },
  ],
}
