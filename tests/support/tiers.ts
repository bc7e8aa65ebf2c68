// Files each graded test under one task and one tier, in the names that the grader reads.
import { basename } from 'node:path'
import { describe, inject, test, vi } from 'vitest'
import { agentHas } from './target.ts'

type Body = () => void | Promise<void>

interface Options {
  /** The milestone that supersedes this behaviour. From that agent on, the test does not exist. */
  until?: string
  /** In milliseconds. */
  timeout?: number
}

interface Tier {
  (name: string, body: Body): void
  (name: string, options: Options, body: Body): void
}

let collecting: (() => void)[] | undefined

export function task(id: string, body: () => void): void {
  const found: (() => void)[] = []
  collecting = found
  try {
    body()
  } finally {
    collecting = undefined
  }
  // A retired task can leave its file with no tests, which vitest would count as a failure.
  if (found.length === 0) {
    vi.setConfig({ passWithNoTests: true } as object)
    return
  }
  describe(id, () => {
    for (const register of found) register()
  })
}

function tier(label: string): Tier {
  return (name: string, second: Options | Body, third?: Body) => {
    const [{ until, timeout }, body] =
      typeof second === 'function' ? [{} as Options, second] : [second, third]
    if (!collecting) throw new Error(`${label}('${name}') must be directly inside task().`)
    if (until && agentHas(until)) return
    if (label === 'given' && basename(inject('target').root) === 'milestones') return
    collecting.push(() => test(`[${label}] ${name}`, body, timeout))
  }
}

/** Must pass to finish the task. */
export const core = tier('core')
/** A fault reported against a real agent: the next challenge once core is green. */
export const field = tier('field')
/** A test of given code, which judges a drill. It is never run on a learner's own agent. */
export const given = tier('given')
