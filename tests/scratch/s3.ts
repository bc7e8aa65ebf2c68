// s3: modes, questions and "always".

import {
  bash,
  type Checks,
  call,
  occurrences,
  promptOf,
  quoted,
  read,
  secret,
  type Trial,
  together,
  want,
  wantError,
  wantFile,
  wantOk,
  write,
} from './support/index.ts'

/** With -p there is nobody to ask, so each call is either allowed outright or refused. */
async function wantAllowed(trial: Trial, args: string[], allowed: string[]): Promise<void> {
  const word = secret()
  trial.write('a.txt', `${word}\n`)
  const free = [
    read('a.txt'),
    call('grep_search', { pattern: 'secret_' }),
    call('find_files', { pattern: '*.txt' }),
  ]
  const edit = call('edit_file', { path: 'a.txt', old_str: word, new_str: 'edited' })
  const results = await trial.use([...free, write('new.txt'), edit, bash('touch ran.txt')], {
    args,
  })
  for (const result of results.slice(0, free.length)) wantOk(result)
  const effects = [
    trial.exists('new.txt'),
    !trial.read('a.txt').includes(word),
    trial.exists('ran.txt'),
  ]
  const mode = args.join(' ') || 'no --mode'
  for (const [at, result] of results.slice(free.length).entries()) {
    const mayRun = allowed.includes(result.name)
    want(
      effects[at] === mayRun,
      mayRun
        ? `With ${mode}, ${result.name} did not run. It should need no approval.`
        : `With ${mode} and -p, ${result.name} ran. It needs approval and nobody can give it, so it should be refused.`,
    )
    if (!mayRun) wantError(result, 'it was refused')
  }
}

export const checks: Checks = {
  's3.1': {
    'with no --mode, only reads are free': (trial) => wantAllowed(trial, [], []),
    'accept-edits also lets files be written': (trial) =>
      wantAllowed(trial, ['--mode', 'accept-edits'], ['write_file', 'edit_file']),
    async 'an unknown mode is an error'(trial) {
      const run = await trial.ask('Hello.', [], {
        args: ['--mode', 'yolp'],
        mayFail: true,
        maySendNothing: true,
      })
      want(
        run.ending.exit !== 0 && run.requests.length === 0,
        'The program accepted --mode yolp. It should exit with an error, and send no request.',
      )
    },
  },

  's3.2': {
    async 'the next line answers, and a refusal goes back with its reason'(trial) {
      const [yes, no, reason] = ['yes', 'no', 'reason'].map((label) => secret(label))
      const script = [together(bash(`touch ${yes}`), write(no)), 'Done.', 'You are welcome.']
      const run = await trial.chat(['Go.', 'y', `n ${reason}`, 'Thanks.'], script, {
        args: ['--mode', 'default'],
      })
      want(
        trial.exists(yes),
        'The first question was answered with y, and its command did not run. It should.',
      )
      want(
        !trial.exists(no),
        'The second question was answered with n, and its file was written. It should not be.',
      )
      wantOk(run.results[0])
      wantError(run.results[1], 'the user refused it', reason)
      want(
        run.output.includes(`touch ${yes}`) && run.output.includes(no),
        'The program did not show the command, or the path. A question should show what it asks about.',
      )
      const next = promptOf(run.request(3, 'the line after the two answers as a new prompt'))
      want(
        next.includes('Thanks.'),
        `After the two answers, the prompt was ${quoted(next)}. It should be the next line, "Thanks."`,
      )
    },
    async 'anything but a yes is a no, and so is the end of input'(trial) {
      const script = ['a', 'b', 'c'].map((name) => bash(`touch ${name}`))
      const run = await trial.chat(['Go.', '', 'you must not'], script)
      for (const [at, answer] of [
        'an empty line',
        '"you must not"',
        'the end of input',
      ].entries()) {
        want(
          !trial.exists('abc'[at]),
          `A question was answered with ${answer}, and its command ran. It should be refused.`,
        )
        wantError(run.results[at], 'it was not approved')
      }
    },
  },

  's3.3': {
    async '"always" covers that exact command, and no other'(trial) {
      const command = `echo ${secret()} >> count.txt`
      const script = [bash(command), 'Done.', bash(command), bash(`${command}; touch other.txt`)]
      await trial.chat(['Go.', 'a', 'Again.', 'n'], script)
      want(
        !trial.exists('other.txt'),
        'After "always" to one command, a different command ran unasked. It should be asked about.',
      )
      const times = trial.exists('count.txt') ? occurrences(trial.read('count.txt'), '\n') : 0
      want(
        times === 2,
        `After "always", the same command came again in the next turn. It ran ${times} times in all, and should have run twice with one question.`,
      )
    },
    async '"always" covers that file, and a yes covers one call'(trial) {
      const script = [
        write('a.txt', 'one'),
        write('a.txt', 'two'),
        write('b.txt', 'one'),
        write('b.txt', 'two'),
      ]
      await trial.chat(['Go.', 'a', 'y', 'n'], script)
      want(
        trial.exists('b.txt') && trial.read('b.txt') === 'one',
        'The model wrote a.txt twice and b.txt twice, and the answers were a, y and n. b.txt should hold its first text only: "always" covers one file, and "yes" one call.',
      )
      wantFile(trial, 'a.txt', 'two')
    },
  },
}
