// Proves that no task is passed without being done, that a milestone's tasks can be done in order,
// and the electives in any. With every task written the agent is the solution, which `npm test` grades.

import { readStarter } from '../../course/starter/generate.ts'
import type { Milestone, Task } from '../../course/types.ts'
import { hasFailed, isCore } from '../../grader/results.ts'
import { runTests } from '../../grader/run-tests.ts'
import type { TestName, Verdict } from '../../grader/types.ts'
import { type Claim, describeTest, failuresOf, isWhole, type Proof, solutionOf } from './proof.ts'
import { secondSolution } from './second.ts'

const FAILING: Verdict[] = ['wrong', 'not started']

export const ladder: Proof = {
  summary: 'Writing tasks 1 to k turns task k green, and no later one',
  claims: (root, chosen) =>
    chosen
      .filter(({ isElective }) => !isElective)
      .flatMap((milestone) =>
        milestone.tasks.map((_, at) => rung(root, milestone, milestone.tasks.slice(0, at), chosen)),
      ),
}

export const subsets: Proof = {
  summary: 'Each elective passes with the others blank, and none passes while it is blank',
  claims: (root, chosen) =>
    chosen
      .filter(({ isElective }) => isElective)
      .flatMap((milestone) => [
        rung(root, milestone, [], chosen),
        ...milestone.tasks.map((task) => rung(root, milestone, [task], chosen)),
      ]),
}

function rung(root: string, milestone: Milestone, written: Task[], chosen: Milestone[]): Claim {
  const { isElective } = milestone
  const blank = milestone.tasks.filter((task) => !written.includes(task))
  const newest = written.at(-1)
  // Each task that was written before the newest has had a rung of its own.
  const others = isElective && newest ? [] : isWhole(chosen) ? blank : milestone.tasks
  const withField = !isWhole(chosen)
  const isIn = (tasks: Task[], { task }: TestName) => tasks.some(({ id }) => id === task)

  function allowed(test: TestName): Verdict[] {
    if (isElective) return isIn(blank, test) ? FAILING : ['passed']
    // A field test may fail for want of a later task, but it must not hang.
    return ['passed', 'not run', ...(isIn(blank, test) || !isCore(test) ? FAILING : [])]
  }
  return {
    label: `${milestone.id} with ${written.map(({ id }) => id).join(', ') || 'nothing'} written`,
    needs: newest,
    async faults({ runner }) {
      const starter = readStarter(root, milestone, blank)
      // A learner adds an elective to an m9 of their own, which need not pass the field tests.
      const isOnSecond = isElective && newest && !withField
      const files = isOnSecond ? secondSolution(root, milestone, starter) : starter
      const { results, fault } = await runTests(runner, {
        agent: { ...solutionOf(root, milestone), files },
        suites: [milestone],
        select: (all) =>
          all.filter((it) =>
            it.task === newest?.id ? isCore(it) || withField : isCore(it) && isIn(others, it),
          ),
        // As for a learner, a blank task's tests stop at the first that fails.
        wanted: (test, soFar) =>
          isElective ||
          !isIn(blank, test) ||
          !soFar.some((it) => it.task === test.task && hasFailed(it)),
      })
      if (fault) return failuresOf({ results, fault })
      const free = others
        .filter((task) => blank.includes(task))
        .filter(({ id }) => !results.some((result) => result.task === id && hasFailed(result)))
      return [
        ...results.filter((it) => !allowed(it).includes(it.verdict)).map(describeTest),
        ...free.map(({ id }) => `${id} is blank, and yet none of its core tests fails.`),
      ]
    },
  }
}
