// Makes checks out of cases and situations: each case in each situation, or a seeded mixture.

import { seeded } from '../../support/cases.ts'
import { GROUPS } from '../situations.ts'
import type { Check } from '../support/index.ts'
import { play } from './play.ts'
import type { Case, Scene, Settings, Situation } from './types.ts'

export * from './calls.ts'
export type { Place } from './place.ts'
export type { Call, Case, Settings, Step } from './types.ts'

const MIXED_SCENES = 6

const fitting = <T extends Pick<Case, 'fits'>>(all: T[], settings: Settings): T[] =>
  all.filter(({ fits }) => fits?.(settings) ?? true)

/** Those of `cases` that can be in all these situations. */
export function scene(cases: Case[], ...situations: Situation[]): Scene {
  const isAdmitted = (each: Case) => situations.every(({ admits }) => admits?.(each) ?? true)
  return { cases: cases.filter(isAdmitted), situations }
}

/** One run of these scenes, without the cases that do not fit its settings. */
export function scenario(task: string, settings: Settings, ...all: Scene[]): Check {
  const scenes = all
    .map((each) => ({ ...each, cases: fitting(each.cases, settings) }))
    .filter(({ cases }) => cases.length > 0)
  return (trial) => play(trial, { task, settings, scenes })
}

function groupsOf(task: string, settings: Settings): Situation[][] {
  const groups = GROUPS.map((group) => fitting(group, settings).filter(({ from }) => from <= task))
  return groups.filter(({ length }) => length > 0)
}

/** Each case by itself, and then `more`. Its `sweep` has the cases in each situation so far. */
export function everywhere(
  task: string,
  settings: Settings,
  cases: Case[],
  ...more: Scene[]
): Check {
  const scenes = groupsOf(task, settings).map((group) => scene(cases, ...group))
  const sweep = scenario(task, settings, ...scenes)
  return Object.assign(scenario(task, settings, scene(cases), ...more), { sweep })
}

/** The checks that close a stage: a run for each of `runs`, with cases and situations drawn by lot. */
export function mixed(task: string, cases: Case[], runs: Settings[], ...last: Scene[]) {
  const checks = runs.map((settings, at): [string, Check] => {
    const random = seeded(Number(task.slice(1)) * 1000 + at)
    const situations = groupsOf(task, settings).flat()
    const scenes = random.times(MIXED_SCENES, MIXED_SCENES, () => {
      const drawn = random.times(2, 3, () => random.pick(situations))
      const some = situations.filter((each) => drawn.includes(each))
      const admitted = scene(fitting(cases, settings), ...some).cases
      return scene([...new Set(random.times(3, 3, () => random.pick(admitted)))], ...some)
    })
    const ending = at === runs.length - 1 ? last : []
    return [`mixed run ${at + 1}`, scenario(task, settings, ...scenes, ...ending)]
  })
  return Object.fromEntries(checks)
}
