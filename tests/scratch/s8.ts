// s8: a session log, and --continue.

import { readdirSync } from 'node:fs'
import {
  bash,
  type Checks,
  quoted,
  type Run,
  read,
  resultsOf,
  secret,
  type Trial,
  together,
  transcriptOf,
  want,
  wantError,
  wantFile,
  YOLO,
} from './support/index.ts'

const CONTINUE = { args: ['--continue'] }

/** Each log's text, by its path in the home folder. */
function logsOf({ home }: Trial): Map<string, string> {
  const folder = '.agent/sessions'
  const names = home.exists(folder)
    ? readdirSync(home.path(folder), { recursive: true, encoding: 'utf8' })
    : []
  const paths = names.filter((name) => name.endsWith('.jsonl')).map((name) => `${folder}/${name}`)
  return new Map(paths.map((path) => [path, home.read(path)]))
}

function wantHistory(run: Run, situation: string, parts: string[]): void {
  const history = transcriptOf(run.requests[0])
  for (const part of parts) {
    want(
      history.includes(part),
      `${situation}, the first request of --continue lacks ${quoted(part)}. It should hold the whole conversation so far.`,
    )
  }
}

function isJson(line: string): boolean {
  try {
    JSON.parse(line)
    return true
  } catch {
    return false
  }
}

export const checks: Checks = {
  's8.1': {
    async 'each message is added to a JSONL log as it happens'(trial) {
      const [prompt, remark, content, answer] = ['prompt', 'remark', 'content', 'answer'].map(
        (label) => secret(label),
      )
      trial.write('a.txt', `${content}\nA second line.\n`)
      let midway = new Map<string, string>()
      const lookAtLogs = (): string => {
        midway = logsOf(trial)
        return answer
      }
      await trial.ask(prompt, [together(remark, read('a.txt')), lookAtLogs])
      const logs = logsOf(trial)
      want(
        logs.size === 1,
        `After one run, ~/.agent/sessions holds ${logs.size} files that end in .jsonl. It should hold one.`,
      )
      const [[path, text]] = logs
      const early = midway.get(path) ?? ''
      for (const part of [prompt, remark, content]) {
        want(
          early.includes(part),
          `When the second request was sent, the log lacked ${quoted(part)}. Each message should be written as soon as it joins the history.`,
        )
      }
      want(text.includes(answer), 'The log lacks the last reply. It should hold every message.')
      want(
        text.startsWith(early),
        'The start of the log changed during the run. Lines should only be added at its end.',
      )
      const broken = text
        .trimEnd()
        .split('\n')
        .find((line) => !isJson(line))
      want(
        broken === undefined,
        `The log has the line ${quoted(broken)}. Each line should be one whole JSON value.`,
      )
    },
  },

  's8.2': {
    async "--continue goes on with this folder's latest session"(trial) {
      const [older, prompt, content, answer, other, more] = [
        'older',
        'prompt',
        'content',
        'answer',
        'other',
        'more',
      ].map((label) => secret(label))
      trial.write('a.txt', content)
      trial.write('../other/project/', '')
      await trial.ask(older, [])
      const fresh = await trial.ask(prompt, [read('a.txt'), answer])
      want(
        !transcriptOf(fresh.requests[0]).includes(older),
        'A run without --continue was sent an earlier session. It should start a new one.',
      )
      await trial.ask(other, [], { cwd: '../other/project' })

      trial.write('AGENT.md', 'This changes the system prompt, which voids every thinking block.')
      const resumed = await trial.ask(more, [], CONTINUE)
      const history = transcriptOf(resumed.requests[0])
      want(
        !history.includes(other),
        "--continue took a session from another folder. It should take this folder's latest.",
      )
      want(
        !history.includes(older),
        '--continue sent an older session. It should send only the latest.',
      )
      wantHistory(resumed, 'After a run that read a file', [prompt, content, answer, more])
      wantHistory(
        await trial.ask('Again.', [], CONTINUE),
        'After a run that was itself continued',
        [prompt, more],
      )
    },
    async 'a compacted session comes back compacted'(trial) {
      const [oldest, summary] = [secret('oldest'), secret('summary')]
      const filler = `${'filler '.repeat(14)}.\n`.repeat(20)
      trial.write('first.txt', `${oldest}\n${filler}`)
      trial.write('next.txt', filler)
      const full = { ...read('next.txt'), usage: { input_tokens: 18_000 } }
      const script = [
        read('first.txt'),
        read('next.txt'),
        read('next.txt'),
        read('next.txt'),
        full,
        summary,
        'Done.',
      ]
      await trial.ask('Read them.', script, { args: ['--context-window', '20000'] })
      const resumed = await trial.ask('Go on.', [], CONTINUE)
      wantHistory(resumed, 'After a compaction', [summary])
      want(
        !transcriptOf(resumed.requests[0]).includes(oldest),
        '--continue brought back history that a summary had replaced. The log should record the compaction too.',
      )
    },
    async 'with no session to continue, it says so and stops'(trial) {
      const run = await trial.ask('Go on.', [], {
        ...CONTINUE,
        mayFail: true,
        maySendNothing: true,
      })
      want(
        run.ending.exit !== 0 && run.requests.length === 0,
        'There was no session to continue, and the program carried on. It should exit with an error, and send no request.',
      )
    },
  },

  's8.3': {
    async 'a session that was killed in a tool call can be continued'(trial) {
      const prompt = secret('prompt')
      const command = 'echo ran >> count.txt; sleep 60'
      await trial.ask(prompt, [bash(command)], {
        ...YOLO,
        killWhen: () => trial.exists('count.txt') && trial.read('count.txt') !== '',
      })
      const resumed = await trial.ask('Go on.', [], { args: [...CONTINUE.args, ...YOLO.args] })
      wantHistory(resumed, 'After a kill', [prompt])
      const [result] = resultsOf(resumed.requests[0])
      want(
        result,
        'After a kill, the history lacks the call that was running. The model needs to know of it, so it should be there, with an error result.',
      )
      wantError(result, 'it was interrupted')
      wantFile(trial, 'count.txt', 'ran\n')
      wantHistory(await trial.ask('Again.', [], CONTINUE), 'After a kill and one --continue', [
        prompt,
        'Go on.',
      ])
    },
    async 'half a line at the end of the log costs only that line'(trial) {
      const [prompt, answer, more] = ['prompt', 'answer', 'more'].map((label) => secret(label))
      await trial.ask(prompt, [answer])
      for (const [path, text] of logsOf(trial)) trial.home.write(path, `${text}{"role":"us`)
      wantHistory(await trial.ask(more, [], CONTINUE), 'With half a line at the end of the log', [
        prompt,
        answer,
      ])
      wantHistory(await trial.ask('Again.', [], CONTINUE), 'After half a line and one --continue', [
        prompt,
        answer,
        more,
      ])
    },
  },
}
