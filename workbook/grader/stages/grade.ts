// Grades a stage, and keeps the learner's results and checkpoints.

import { join } from 'node:path'
import { writeAtomic, writeFiles } from '../../base/files.ts'
import type { Paint } from '../../base/output.ts'
import { withTemporaryFolder } from '../../base/temporary.ts'
import { stages } from '../../course/index.ts'
import { linkPackages } from '../../course/starter/copy.ts'
import { readSources, SCRATCH } from '../../course/starter/scratch.ts'
import type { Stage, StageTask } from '../../course/types.ts'
import { describeTypes } from '../agents.ts'
import { keep, progressOf, saveGrade } from '../progress.ts'
import { hasFailed, isGreen } from '../results.ts'
import type { Grade, GradeOptions, TaskGrade } from '../types.ts'
import { saveCheckpoint } from './checkpoints.ts'
import { buildOf, isBlank, type Program, snapshotOf } from './program.ts'
import { MIXED, withProgram } from './run-checks.ts'

export async function gradeStage(
  root: string,
  program: Program,
  stage: Stage,
  options: GradeOptions,
): Promise<Grade> {
  const { only, onProgress } = options
  const tasks = stage.tasks.filter((task) => !only || only.some(({ id }) => id === task.id))
  let code = snapshotOf(root, program)
  const before = options.earlier && !only ? stages.slice(0, stages.indexOf(stage)) : []
  const lesser = before.flatMap((each) => each.tasks)
  const ownOf = (grades: TaskGrade[]): TaskGrade[] =>
    grades.filter(({ id }) => tasks.some((task) => task.id === id))
  const tidied = (grades: TaskGrade[]): TaskGrade[] =>
    grades.map((grade) => relativeTo(root, grade))

  const all = isBlank(program)
    ? tasks.map((task) => notStarted(task, program))
    : await withProgram(
        program,
        (run) => {
          // A build may write source files of its own, such as a lock file.
          if (buildOf(program)) code = snapshotOf(root, program)
          return run([...tasks, ...lesser], {
            ...options,
            lesser,
            onProgress: (done, ...counts) => onProgress?.(tidied(ownOf(done)), ...counts),
          })
        },
        options.signal,
      ).then(tidied)
  const own = ownOf(all)
  const earlier = isGreen({ tasks: own }) ? all.slice(own.length) : []
  const { files, fingerprint } = code
  const tests = earlier.flatMap((task) => task.tests).filter(({ verdict }) => verdict !== 'not run')
  const grade = {
    id: stage.id,
    fingerprint,
    tasks: own,
    earlier: tests.length > 0 ? tests : undefined,
  }
  if (!program.isLearners) return grade

  keep(options, () => {
    saveGrade(root, grade)
    for (const each of earlier.length > 0 ? before : []) {
      const graded = progressOf(root, each).tasks.flatMap(({ task, last }) => {
        // Its mixed run was not repeated, so a failure there still stands.
        if (last?.tests.some((test) => MIXED.test(test.name) && hasFailed(test))) return []
        return earlier.filter(({ id, verdict }) => id === task.id && verdict !== 'not run')
      })
      saveGrade(root, { id: each.id, fingerprint, tasks: graded })
    }
    if (!only && isGreen(grade)) saveCheckpoint(root, stage, files)
  })
  return grade
}

function notStarted({ id }: StageTask, { shownAs }: Program): TaskGrade {
  return {
    id,
    verdict: 'not started',
    message: `Task ${id} is not written yet. It goes in ${shownAs}.`,
    tests: [],
  }
}

function relativeTo(root: string, grade: TaskGrade): TaskGrade {
  const shortened = <T extends { message: string }>(each: T): T => ({
    ...each,
    message: each.message.replaceAll(`file://${root}/`, '').replaceAll(`${root}/`, ''),
  })
  return { ...shortened(grade), tests: grade.tests.map(shortened) }
}

/** What tsc thinks of the learner's own TypeScript. */
export async function scratchTypeNote(
  root: string,
  program: Program,
  paint: Paint,
): Promise<string> {
  if (!program.isLearners || typeof program.source !== 'string' || isBlank(program)) return ''
  return withTemporaryFolder('wb-types-', async (temporary) => {
    const folder = join(temporary, 'scratch')
    linkPackages(temporary)
    writeAtomic(join(temporary, 'package.json'), '{"type":"module"}')
    writeFiles(folder, readSources(join(root, SCRATCH)))
    return describeTypes(root, folder, SCRATCH, paint)
  })
}
