// Tells vitest where the tests are, and tells the graded tests whose agent to run.
//
//   npx vitest run tests/m2-tools                           your code, in milestones/
//   WORKBOOK_ROOT=solutions npx vitest run tests/m2-tools   the reference
//   WORKBOOK_AGENT=m5 npx vitest run tests/m2-tools         m2's tests on the m5 agent

import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

const root = resolve(import.meta.dirname, process.env.WORKBOOK_ROOT || 'milestones')
const milestone = process.env.WORKBOOK_AGENT || undefined

const graded = ['tests/**/*.test.ts']
const given = ['workbook/tests/agent/**/*.test.ts']
const globalSetup = 'tests/support/global-setup.ts'
const own = ['workbook/tests/**/*.test.ts']
const slow = ['workbook/tests/slow/**/*.test.ts']
const online = ['workbook/tests/slow/{install,site}.test.ts']

/** A file that replaces a module or the network would do so for all that share its worker. */
const REPLACES = /vi\.mock\(|tests\/support\/|\.\.\/agent\/|intercept\(/
const isolated = readdirSync(resolve(import.meta.dirname, 'workbook/tests'), { recursive: true })
  .map((path) => `workbook/tests/${path}`)
  .filter((path) => /^workbook\/tests\/(?!agent\/).*\.test\.ts$/.test(path))
  .filter((path) => REPLACES.test(readFileSync(resolve(import.meta.dirname, path), 'utf8')))
const isSlow = (path: string): boolean => path.includes('/slow/')
// Extra certificates slow each start of Node, and only the network needs them.
const env = { NODE_EXTRA_CA_CERTS: '' }

/** vitest starts the largest files first. These are small and take minutes, so they would end alone. */
const LONGEST = /slow\/(upgrade|install|site)\./

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST.test(moduleId) ? 0 : 1)
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b))
  }
}

export default defineConfig({
  test: {
    projects: [
      // Files that keep no state between tests can share a worker and its packages.
      { name: 'graded', include: graded, isolate: false, globalSetup },
      {
        name: 'workbook',
        include: own,
        exclude: [...given, ...slow, ...isolated],
        isolate: false,
      },
      { name: 'workbook-isolated', include: isolated.filter((path) => !isSlow(path)) },
      { name: 'slow', include: slow, exclude: [...online, ...isolated], isolate: false, env },
      { name: 'slow-isolated', include: isolated.filter(isSlow), env },
      { name: 'slow-given', include: given, isolate: false, globalSetup, env },
      { name: 'slow-online', include: online },
    ].map((test) => ({ extends: true, test })),
    // One more than the cores, since a test spends some of its time waiting.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    sequence: { sequencer: LongestFirst },
    provide: { target: { root, milestone } },
    // Generous, so that a slow machine fails nothing. `./wb check` has a watchdog of its own.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
