// Proves that the from-scratch grader passes right programs, and fails empty and wrong ones.

import { join } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { readText, writeAtomic } from '../../base/files.ts'
import { stages } from '../../course/index.ts'
import { referenceOf } from '../../course/starter/scratch.ts'
import type { Stage, StageTask } from '../../course/types.ts'
import { ofFile, type Program, referenceProgram } from '../../grader/stages/program.ts'
import { MIXED, withProgram } from '../../grader/stages/run-checks.ts'
import type { TaskGrade } from '../../grader/types.ts'
import { type Claim, describeTest, isWhole, type Proof, stagesOf } from './proof.ts'
import { bugs } from './wrong-programs.ts'

const STREAMED =
  /const stream = client\.messages\.stream\((.*?)\)\n\s+stream\.on.*?finalMessage\(\)/s
const PLAIN = `const reply = await client.messages.create($1, { timeout: 60_000 })
agent.onText(textOf(reply.content))
return reply`

const tasksOf = (some: Stage[]): StageTask[] => some.flatMap(({ tasks }) => tasks)

function graded(program: Program, tasks: StageTask[], options = {}): Promise<TaskGrade[]> {
  // Several claims are proved at once.
  return withProgram(program, (run) => run(tasks, { ...options, atOnce: 2 }))
}

async function failures(program: Program, tasks: StageTask[], named?: RegExp): Promise<string[]> {
  return (await graded(program, tasks, { named })).flatMap(({ id, message, tests }) =>
    tests.length === 0
      ? `${id}: ${message}`
      : tests.filter(({ verdict }) => verdict !== 'passed').map(describeTest),
  )
}

/** The mixed runs hold a program to the rules of every stage, in a few starts. */
function mixedFailures(program: Program): Promise<string[]> {
  const lastTasks = stages.flatMap(({ tasks }) => tasks.slice(-1))
  return failures(program, lastTasks, MIXED)
}

function programOf(folder: string, text: string): Program {
  writeAtomic(join(folder, 'agent.ts'), text)
  return ofFile(folder, 'agent.ts')
}

/** A reference with one edit. */
function edited(root: string, stage: Stage, find: string | RegExp, replace: string): string {
  const text = readText(join(root, referenceOf(stage))) ?? ''
  if (find instanceof RegExp && find.test(text)) return text.replace(find, replace)
  if (text.split(find).length === 2) return text.split(find).join(replace)
  throw new UserError(
    `${find} is not in ${referenceOf(stage)} exactly once.`,
    'Update this edit to fit the reference.',
  )
}

function passesNothing(some: Stage[]): Claim {
  return {
    label: 'an empty file passes no check',
    async faults({ scratch }) {
      const tests = (await graded(programOf(scratch, ''), tasksOf(some))).flatMap((t) => t.tests)
      if (tests.length === 0) return ['No check ran.']
      return tests.filter(({ verdict }) => verdict === 'passed').map(describeTest)
    },
  }
}

function passesNoMore(root: string, stage: Stage, withEarlier: boolean): Claim {
  const at = stages.indexOf(stage)
  return {
    label: `${stage.id} passes, and no task of the next stage does`,
    async faults() {
      const program = referenceProgram(root, stage)
      const next = await graded(program, tasksOf(stages.slice(at + 1, at + 2)), { quick: true })
      const free = next.filter(({ verdict }) => verdict === 'passed' || verdict === 'not run')
      return [
        ...(await failures(program, tasksOf(stages.slice(withEarlier ? 0 : at, at + 1)))),
        ...free.map(({ id, verdict }) => `${id} should fail, and its verdict is "${verdict}".`),
      ]
    },
  }
}

/** Over the whole course, this is also the one run of the earlier stages on a later reference. */
function needsNoStreaming(root: string, last: Stage): Claim {
  return {
    label: `with plain requests, ${last.id} passes every mixed run`,
    faults: ({ scratch }) => mixedFailures(programOf(scratch, edited(root, last, STREAMED, PLAIN))),
  }
}

export const scratch: Proof = {
  summary: 'An empty file passes no stage, each reference its own and not the next, and m9 all',
  claims(root, chosen) {
    const some = stagesOf(chosen)
    const finished = chosen.filter(
      ({ id, isElective }) => id === 'm9' || (isElective && !isWhole(chosen)),
    )
    return [
      ...finished.map(({ id, folder }) => ({
        label: `the ${id} solution passes every ${isWhole(chosen) ? 'mixed run' : 'stage'}`,
        faults() {
          const program = ofFile(root, `solutions/${folder}/main.ts`)
          return isWhole(chosen) ? mixedFailures(program) : failures(program, tasksOf(stages))
        },
      })),
      ...some
        .filter((stage) => stage === stages.at(-1))
        .map((last) => needsNoStreaming(root, last)),
      ...(some.length > 0 ? [passesNothing(some)] : []),
      ...some.map((stage) => passesNoMore(root, stage, !isWhole(chosen))),
    ]
  },
}

export const mistakes: Proof = {
  summary: 'Each wrong from-scratch program fails the task that it breaks, with the right verdict',
  claims: (root, chosen) =>
    stagesOf(chosen).flatMap((stage) =>
      bugs.flatMap(([id, mistake, find, replace, wanted = 'wrong']) =>
        stage.tasks
          .filter((task) => task.id === id)
          .map(
            (task): Claim => ({
              label: `${id} ${mistake}`,
              async faults({ scratch }) {
                const program = programOf(scratch, edited(root, stage, find, replace))
                const [{ verdict, message }] = await graded(program, [task], { quick: true })
                return verdict === wanted
                  ? []
                  : [`It is "${verdict}", not "${wanted}".\n${message}`]
              },
            }),
          ),
      ),
    ),
}
