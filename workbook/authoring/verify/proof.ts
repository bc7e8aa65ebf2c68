// What a proof is, and the few things that several of them need.

import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { typeErrors } from '../../base/compile.ts'
import { type Files, writeFiles } from '../../base/files.ts'
import { indent } from '../../base/text.ts'
import { listPages } from '../../course/docs/blocks.ts'
import { milestones, nameOf, stages } from '../../course/index.ts'
import { linkPackages } from '../../course/starter/copy.ts'
import type { Milestone, Stage, Task } from '../../course/types.ts'
import { agentIn } from '../../grader/agents.ts'
import { hasFailed } from '../../grader/results.ts'
import type { Agent, Outcome } from '../../grader/run-tests.ts'
import { type Runner, withRunner } from '../../grader/runner.ts'
import type { TestResult } from '../../grader/types.ts'

/** More than the cores, since a test spends some of its time waiting. */
const RUNNERS = Math.min(availableParallelism() + 2, 6)

export interface Bench {
  runner: Runner
  /** An empty folder, for this claim alone. */
  scratch: string
}

export interface Claim {
  label: string
  /** The task whose programs it runs. On a machine that lacks them, it is named and not proved. */
  needs?: Task
  /** Returns what is wrong. Nothing means that the claim holds. */
  faults(bench: Bench): Promise<string[]> | string[]
}

export interface Proof {
  summary: string
  claims(root: string, milestones: Milestone[]): Claim[]
}

/** A proof that makes one claim about each milestone. */
export function ofEachMilestone(
  summary: string,
  check: (root: string, milestone: Milestone, bench: Bench) => ReturnType<Claim['faults']>,
): Proof {
  const claims: Proof['claims'] = (root, chosen) =>
    chosen.map((each) => ({ label: each.id, faults: (bench) => check(root, each, bench) }))
  return { summary, claims }
}

/** Over the whole course, each thing is proved once. A milestone that is named gets the repeats too. */
export function isWhole(chosen: Milestone[]): boolean {
  return chosen.length === milestones.length
}

/** Every page for the whole course, and otherwise the pages named after these milestones. */
export function pagesAbout(root: string, chosen: Milestone[]): string[] {
  const names = [...chosen, ...stagesOf(chosen)].map(nameOf)
  return listPages(root).filter((page) => isWhole(chosen) || names.some((n) => page.includes(n)))
}

export function stagesOf(chosen: Milestone[]): Stage[] {
  return stages.filter((_, at) => chosen.includes(milestones[at]))
}

/** The runners share one iterator, so each takes the next item as it comes free. */
export async function onRunners<T>(
  root: string,
  items: T[],
  work: (item: T, runner: Runner) => Promise<void>,
  jobsPerWorker?: number,
): Promise<void> {
  const queue = items.values()
  async function drain(runner: Runner): Promise<void> {
    for (const item of queue) await work(item, runner)
  }
  await Promise.all(Array.from({ length: RUNNERS }, () => withRunner(root, drain, jobsPerWorker)))
}

export function solutionOf(root: string, milestone: Milestone): Agent {
  return agentIn(root, 'solutions', milestone)
}

export function describeTest({ task, tier, name, verdict, message }: TestResult): string {
  return `${task} [${tier}] ${name}: ${verdict}\n${indent(message)}`.trimEnd()
}

/** Whatever did not pass. Running no test at all proves nothing, so that is a fault too. */
export function failuresOf({ results, fault }: Outcome): string[] {
  if (fault) return [`${fault.verdict}: ${fault.message}`]
  if (results.length === 0) return ['There are no tests.']
  return results.filter(hasFailed).map(describeTest)
}

/** That these milestones' files type-check, all in one run of tsc. */
export function typeCheck(
  root: string,
  chosen: Milestone[],
  filesOf: (of: Milestone) => Files,
): Claim {
  return {
    label: 'type-check',
    async faults({ scratch }) {
      const folder = join(scratch, 'agents')
      linkPackages(scratch)
      for (const each of chosen) writeFiles(join(folder, each.folder), filesOf(each))
      return (await typeErrors(root, folder)).map(({ file, line, message }) =>
        `${file}:${line}: ${message}`.replaceAll(`${folder}/`, ''),
      )
    },
  }
}
