// s5: a subagent, and its limits.

import {
  type ApiRequest,
  bash,
  type Checks,
  call,
  type Reply,
  read,
  resultsOf,
  secret,
  type Trial,
  together,
  toolNames,
  transcriptOf,
  want,
  wantError,
  wantNoText,
  wantOk,
  wantTool,
  write,
  YOLO,
} from './support/index.ts'

const MAX_SUBAGENT_REQUESTS = 25

const delegate = (prompt: string): Reply => call('task', { description: 'Look', prompt })

/** The parent hands `question` on, and `subagent` answers each request that lacks the parent's prompt. */
async function withSubagent(
  trial: Trial,
  subagent: (index: number) => Reply | string,
  args: string[] = [],
) {
  const [goal, question] = [secret('goal'), secret('question')]
  const asked: ApiRequest[] = []
  const run = await trial.ask(
    goal,
    (request, at) => {
      if (at === 0) wantTool(request, 'task', ['description', 'prompt'])
      if (at === 0) return delegate(question)
      if (transcriptOf(request).includes(goal)) return 'Done.'
      return subagent(asked.push(request) - 1)
    },
    { args },
  )
  want(
    asked.length > 0,
    "After the task call, every request held the parent's prompt. A subagent should start on an empty history, and need no approval.",
  )
  want(
    transcriptOf(asked[0]).includes(question),
    "The subagent's first request lacks the prompt of the task call. That should be its first message.",
  )
  const parent = run.requests[run.requests.length - 1]
  const result = resultsOf(parent).find(({ name }) => name === 'task')
  want(
    result && transcriptOf(parent).includes(goal),
    "The parent's conversation did not go on. Its next request should hold a result for the task call.",
  )
  return { run, asked, parent, result }
}

export const checks: Checks = {
  's5.1': {
    async 'a subagent starts afresh, and only its answer comes back'(trial) {
      const [content, remark, answer] = ['content', 'remark', 'answer'].map((label) =>
        secret(label),
      )
      trial.write('a.txt', content)
      const { run, asked, parent, result } = await withSubagent(trial, (at) =>
        at === 0 ? together(remark, read('a.txt')) : answer,
      )
      want(
        asked.length === 2,
        `The subagent sent ${asked.length} requests. It should run the same loop as its parent, which takes two here.`,
      )
      wantOk(resultsOf(asked[1])[0], content)
      wantOk(result, answer)
      want(
        !transcriptOf(parent).includes(content),
        "The parent's history holds the file that the subagent read. Only the subagent's last reply should reach it.",
      )
      wantNoText(result, remark, 'which the subagent said before it had an answer')
      want(
        !run.stdout.includes(answer),
        "The subagent's text is on stdout. It is for the parent, so it should not be printed there.",
      )
    },
  },

  's5.2': {
    async 'a subagent can only read, and cannot start another'(trial) {
      const calls = together(write('new.txt'), bash('touch ran.txt'), delegate('Go deeper.'))
      const { asked } = await withSubagent(trial, (at) => (at === 0 ? calls : 'Done.'), YOLO.args)
      const offered = toolNames(asked[0])
      for (const name of ['read_file', 'grep_search', 'find_files']) {
        want(
          offered.includes(name),
          `The subagent is not offered ${name}. It should have the three tools that read.`,
        )
      }
      for (const name of ['write_file', 'edit_file', 'bash', 'task']) {
        want(!offered.includes(name), `The subagent is offered ${name}. It should not be.`)
      }
      want(
        !trial.exists('new.txt') && !trial.exists('ran.txt'),
        'The subagent called a tool that it was not offered, and the tool ran. It should get an error result.',
      )
      const results = asked.flatMap(resultsOf)
      want(
        asked.length === 2 && results.length === 3,
        'The subagent called write_file, bash and task. Its next request should hold three error results, and no second subagent should start.',
      )
      for (const result of results) wantError(result, 'a subagent does not have that tool')
    },
    async 'a subagent that never finishes is stopped, and the parent goes on'(trial) {
      trial.write('a.txt', 'Again.')
      await withSubagent(trial, (at) => {
        want(
          at < MAX_SUBAGENT_REQUESTS,
          `The subagent sent over ${MAX_SUBAGENT_REQUESTS} requests. It should have a turn limit of its own.`,
        )
        return read('a.txt')
      })
    },
  },
}
