// Runs inside vitest's worker, beside the learner's code. It loads the slow packages, waits to be
// told what to grade, and reports each step as it happens, since it may never reach the next one.

import { once } from 'node:events'
import { connect } from 'node:net'
import { createInterface } from 'node:readline'
import {
  inject,
  type RunnerTask,
  type RunnerTestCase,
  type RunnerTestSuite,
  TestRunner,
} from 'vitest'
import { describeError, placeOf } from './failure.ts'
import { trackGroups } from './groups.ts'
import type { FromWorker, TestName, Tier, ToWorker } from './types.ts'

const BEAT_MS = 250
const SLOW_MS = 3000

// Not vitest's own channel, which gathers messages on a timer and so loses the last one before a loop.
const socket = connect(process.env.WORKBOOK_SOCKET ?? '')
const inbox = createInterface(socket)

export function send(message: FromWorker): void {
  socket.write(`${JSON.stringify(message)}\n`)
}

export async function receive<T extends ToWorker['type']>(): Promise<ToWorker & { type: T }> {
  const [line] = await once(inbox, 'line')
  return JSON.parse(line)
}

export default class Worker extends TestRunner {
  #folder = ''
  /** An error that nothing caught, which would have ended a real agent. */
  #crash: Error | undefined
  #slow: NodeJS.Timeout | undefined

  override async importFile(): Promise<void> {
    const [{ warmUp }] = await Promise.all([
      import('./warm-up.ts'),
      import('../../tests/support/index.ts'),
      import('zod'),
    ])
    socket.write(`${process.pid}\n`)
    const idle = new AbortController()
    const job = receive<'load'>().finally(() => idle.abort())
    await warmUp(idle.signal)
    const { root, milestone, main, files, trace } = await job
    this.#folder = root
    Object.assign(inject('target'), { root, milestone, trace })
    this.#watchProcess()
    try {
      await import(/* @vite-ignore */ main)
    } catch (error) {
      send({ type: 'unloadable', message: describeError(error as Error, root) })
    }
    try {
      for (const file of files) await import(/* @vite-ignore */ file)
    } catch (error) {
      send({ type: 'broken', message: String((error as Error).stack) })
    }
  }

  #watchProcess(): void {
    const beat = trackGroups((groups) => send({ type: 'beat', groups }))
    setInterval(beat, BEAT_MS)
    // A throw alone will not do: the agent would catch it and carry on.
    process.exit = (code) => {
      const error = new Error(`process.exit(${code ?? ''}) was called`)
      send({ type: 'exit', message: `${error.message}${placeOf(error, this.#folder)}.` })
      throw error
    }
    for (const event of ['uncaughtException', 'unhandledRejection']) {
      process.on(event, (error) => {
        this.#crash ??= error instanceof Error ? error : new Error(String(error))
      })
    }
  }

  /** All the files were collected as one. Its tests become a flat list, in the order asked for. */
  override async onBeforeRunSuite(file: RunnerTestSuite): Promise<void> {
    const tests = testsIn(file)
    send({ type: 'collected', tests: tests.map(nameOf) })
    const { order } = await receive<'run'>()
    file.tasks = order.map((index) => tests[index])
    file.mode = 'run'
    await super.onBeforeRunSuite(file)
  }

  override async onBeforeRunTask(test: RunnerTestCase): Promise<void> {
    send({ type: 'started', timeout: test.timeout || undefined })
    if ((await receive<'go'>()).skip) test.mode = 'skip'
    else this.#slow = setInterval(sayWhatHappened, SLOW_MS)
    await super.onBeforeRunTask(test)
  }

  override onAfterRunTask(test: RunnerTestCase): void {
    super.onAfterRunTask(test)
    clearInterval(this.#slow)
    const error = test.result?.errors?.[0]
    const crash = this.#crash
    this.#crash = undefined
    if (error?.name === 'NotWrittenYet') {
      send({ type: 'finished', verdict: 'not started', message: error.message })
    } else if (error?.name === 'NeverFinished') {
      send({ type: 'finished', verdict: 'never finished', message: error.message })
    } else if (crash) {
      const message = `Nothing caught this error, so it would end the agent:\n${describeError(crash, this.#folder)}`
      send({ type: 'finished', verdict: 'wrong', message })
    } else if (test.result?.state === 'pass') {
      send({ type: 'finished', verdict: 'passed', message: '' })
    } else {
      const message = error ? describeError(error, this.#folder) : 'The test did not run.'
      send({ type: 'finished', verdict: 'wrong', message })
    }
  }
}

/** vitest resets its modules after it loads this one, so an import at the top is not the tests' copy. */
export function theGuard(): Promise<typeof import('../../tests/support/guard.ts')> {
  return import('../../tests/support/guard.ts')
}

async function sayWhatHappened(): Promise<void> {
  const { whatHappened } = await theGuard()
  send({ type: 'slow', happened: whatHappened() })
}

export function testsIn(task: RunnerTask): RunnerTestCase[] {
  return task.type === 'test' ? [task] : task.tasks.flatMap(testsIn)
}

function nameOf(test: RunnerTestCase): TestName {
  const [, tier, name] = /^\[(core|field)\] (.*)$/s.exec(test.name) ?? []
  if (!tier) send({ type: 'broken', message: `"${test.name}" is neither core() nor field().` })
  return { task: test.suite?.name ?? '', tier: tier as Tier, name }
}
