// Proves that right code passes: a solution written without sight of the reference is green too.
// workbook/authoring/second/m2/ holds the files that its author wrote or changed in m2.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Files, readAgent } from '../../base/files.ts'
import { learnerFiles, required, through } from '../../course/index.ts'
import type { Milestone } from '../../course/types.ts'
import { isCore } from '../../grader/results.ts'
import { runTests } from '../../grader/run-tests.ts'
import { type Claim, failuresOf, isWhole, type Proof, solutionOf, typeCheck } from './proof.ts'

export const second: Proof = {
  summary: 'The second solution type-checks and passes the core tests',
  claims: (root, chosen) => [
    typeCheck(root, chosen, (milestone) => secondSolution(root, milestone)),
    // Over the whole course, `subsets` grades the electives on it.
    ...(isWhole(chosen)
      ? required.map((each) => passes(root, each, [each]))
      : chosen.map((each) => passes(root, each, through(each)))),
  ],
}

function passes(root: string, milestone: Milestone, suites: Milestone[]): Claim {
  const { id, isElective } = milestone
  return {
    label: id,
    async faults({ runner }) {
      // Without this, the reference would stand in for what is missing, and pass. For an elective
      // that is wanted: it shows that the reference's feature works on a learner's m9.
      if (!hasSecond(root, milestone) && !isElective) {
        return [`${id} is not stored. To store it: ./wb capture ${id}`]
      }
      const agent = { ...solutionOf(root, milestone), files: secondSolution(root, milestone) }
      return failuresOf(
        await runTests(runner, { agent, suites, select: (all) => all.filter(isCore) }),
      )
    },
  }
}

export function secondFolder({ id }: Milestone): string {
  return `workbook/authoring/second/${id}`
}

export function hasSecond(root: string, milestone: Milestone): boolean {
  return existsSync(join(root, secondFolder(milestone)))
}

/** The reference, with the latest stored version of each of the learner's files in place of its own. */
export function secondSolution(
  root: string,
  milestone: Milestone,
  reference = readAgent(join(root, 'solutions', milestone.folder)),
): Files {
  const isOurs = (path: string) => reference.has(path) && !learnerFiles(milestone).includes(path)
  const stored = through(milestone)
    .filter((each) => hasSecond(root, each))
    .flatMap((each) => [...readAgent(join(root, secondFolder(each)))])
  return new Map([...reference, ...stored.filter(([path]) => !isOurs(path))])
}
