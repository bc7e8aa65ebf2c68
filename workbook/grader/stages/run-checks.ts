// Runs the checks of some tasks on a program, several at once, and gives each task a verdict.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { checks } from '../../../tests/scratch/index.ts'
import { Failure } from '../../../tests/scratch/support/failure.ts'
import { Trial } from '../../../tests/scratch/support/trial.ts'
import { temporaryFolder } from '../../base/temporary.ts'
import type { StageTask } from '../../course/types.ts'
import { saveTrace } from '../../run/trace/record.ts'
import { hasFailed, verdictOf } from '../results.ts'
import type { GradeOptions, TaskGrade, TestResult } from '../types.ts'
import { cannotStart, prepare } from './compile.ts'
import type { Program } from './program.ts'

const JANITOR = join(import.meta.dirname, '../../../tests/scratch/support/janitor.js')
/** Several for each core, since a check spends much of its time waiting for a retry. */
const AT_ONCE = Math.min(4 * availableParallelism(), 12)

export const MIXED = /^mixed run/

interface Options extends GradeOptions {
  /** Keeps only the checks whose names match. */
  named?: RegExp
  /** Those of the tasks that belong to earlier stages. They stop once any other has failed. */
  lesser?: StageTask[]
  atOnce?: number
}

type RunChecks = (tasks: StageTask[], options?: Options) => Promise<TaskGrade[]>

/** Makes the program ready for `work`, and leaves no process behind, even if we are killed. */
export async function withProgram<T>(
  program: Program,
  work: (run: RunChecks) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const folder = temporaryFolder('wb-scratch-')
  const janitor = spawn(process.execPath, [JANITOR, folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const tidied = once(janitor, 'exit')
  try {
    const compiled = await prepare(program, folder, signal)
    return await work(async (tasks, options = {}) =>
      'command' in compiled
        ? runChecks(compiled.command, folder, tasks, options)
        : tasks.map(({ id }) => ({
            id,
            verdict: 'does not compile',
            message: compiled.error,
            tests: [],
          })),
    )
  } finally {
    janitor.stdin.end()
    await tidied
  }
}

async function runChecks(
  command: string[],
  folder: string,
  tasks: StageTask[],
  options: Options,
): Promise<TaskGrade[]> {
  const { quick, trace, named = /^/, signal = new AbortController().signal } = options
  const isLesser = (task: string) => !!options.lesser?.some(({ id }) => id === task)
  const results = tasks.flatMap(({ id }) =>
    Object.keys(checks[id])
      // The mixed run of the latest stage draws on all the earlier ones.
      .filter((name) => named.test(name) && !(isLesser(id) && MIXED.test(name)))
      .map(
        (name): TestResult => ({ task: id, tier: 'core', name, verdict: 'not run', message: '' }),
      ),
  )
  const failures = new Map<TestResult, [Trial, Failure]>()
  const waiting = new Set(results)
  const judged = (): TaskGrade[] =>
    tasks.map(({ id }) => {
      const tests = results.filter(({ task }) => task === id).map((test) => ({ ...test }))
      return { id, ...verdictOf(tests), tests }
    })
  const isDecided = ({ id, tests }: TaskGrade): boolean =>
    tests.some(hasFailed) || ![...waiting].some(({ task }) => task === id)
  // When it is quick, a task's checks stop at its first failure, and all of them at a hang.
  const stops = (failed: TestResult, next: TestResult): boolean =>
    (isLesser(next.task) && !isLesser(failed.task)) ||
    (failed.verdict === 'never finished'
      ? !!quick || failed.task === next.task
      : !!quick && failed.task === next.task)

  // The workers share one iterator, so each takes the next check as it comes free.
  async function work(queue: Iterable<TestResult>): Promise<void> {
    for (const result of queue) {
      signal.throwIfAborted()
      const cause = results.filter(hasFailed).find((failed) => stops(failed, result))
      if (cause) {
        result.message = `Grading stopped at a check of ${cause.task}: ${cause.verdict}.`
      } else {
        const trial = new Trial(mkdtempSync(join(folder, 'check-')), command, signal)
        const failure = await failureOf(trial, result)
        if (failure) failures.set(result, [trial, failure])
        Object.assign(result, failure ? outcomeOf(trial, failure) : { verdict: 'passed' })
      }
      waiting.delete(result)
      options.onProgress?.(
        judged().filter(isDecided),
        results.length - waiting.size,
        results.length,
      )
    }
  }
  // The task that someone is waiting for has the machine to itself.
  const first = results.filter(({ task }) => task === options.first)
  const rest = results.filter((each) => !first.includes(each))
  for (const batch of [first, rest]) {
    const [queue, length] = [batch.values(), options.atOnce ?? AT_ONCE]
    const ends = await Promise.allSettled(Array.from({ length }, () => work(queue)))
    for (const end of ends) if (end.status === 'rejected') throw end.reason
  }

  const failed = results.find(hasFailed)
  const [trial, failure] = (failed && failures.get(failed)) ?? []
  if (!failed || !trial) return judged()
  // Only the first failure is shown in full, so only that one is worth more runs.
  if (options.shrink && failure?.shrink)
    Object.assign(failed, outcomeOf(trial, await failure.shrink()))
  const exchanges = trial.runs.flatMap((run) => run.exchanges)
  if (trace)
    saveTrace(trace, { title: `${failed.task} ${failed.name}`, simulated: true }, exchanges)
  return judged()
}

async function failureOf(trial: Trial, { task, name }: TestResult): Promise<Failure | undefined> {
  try {
    await checks[task][name](trial)
    return undefined
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall?.startsWith('spawn'))
      throw cannotStart(error as NodeJS.ErrnoException)
    if (error instanceof Failure) return error
    throw error
  }
}

function outcomeOf(
  { runs, dir }: Trial,
  failure: Failure,
): Pick<TestResult, 'verdict' | 'message'> {
  const lines = [
    failure.message,
    failure.rule?.replace(/^(.*?): (.*)/s, 'The page says, for $1: "$2"'),
    '',
    failure.context,
    ...(runs.at(-1)?.notes ?? []),
    runs.length > 1 ? `The program was started ${runs.length} times. The last time:` : undefined,
    runs.at(-1)?.describe(failure.message),
  ]
  const message = lines.filter((line) => line !== undefined).join('\n')
  return { verdict: failure.verdict, message: message.replaceAll(dir, 'PROJECT') }
}
