// s4: its tasks and hints.
import type { Stage } from '../types.ts'

export const stage: Stage = {
  id: 's4',
  name: 's4-prompts',
  title: 'The system prompt',
  summary: 'Tell the model where it is, load AGENT.md, and turn on prompt caching.',
  tasks: [
    {
      id: 's4.1',
      title: 'A system prompt',
      brief: 'Send a system prompt that gives the working folder and the date.',
      hints: [
        'The model knows nothing of this machine or this day. And its thinking blocks are signed against the prompt, so that must not change.',
        'Build one string after --cwd has taken effect and before the first request. Send it as `system` each time. Leave out the time of day.',
      ],
      code: ['systemPrompt'],
    },
    {
      id: 's4.2',
      title: 'AGENT.md',
      brief: 'Put each AGENT.md that applies into the system prompt.',
      hints: [
        'Walk up to find the files, and then read them on the way down.',
        'From the working folder, collect parents until one holds .git. Reverse the list, and put ~/.agent at its front. Join the AGENT.md of each folder that has one.',
      ],
      code: ['instructions'],
    },
    {
      id: 's4.3',
      title: 'Prompt caching',
      brief: 'Set cache breakpoints, so that a request reads the one before from the cache.',
      hints: [
        'The API stores the prefix that ends at a breakpoint, and nothing else. Which prefixes will be sent again?',
        'Send the system prompt as a text block with cache_control. Add a second breakpoint at the end of the messages, either with the top-level cache_control or on a copy of the last block. Never store one in the history.',
      ],
      code: ['ask'],
    },
  ],
}
