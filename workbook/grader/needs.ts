// Says whether this machine has the programs that a task's tests need.

import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Task } from '../course/types.ts'

/** What is missing and how to get it, or undefined if nothing is. */
export function unmetNeeds({ id, needs }: Task): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const missing = needs?.programs[process.platform]?.filter(
    (name) => !folders.some((folder) => existsSync(join(folder, name))),
  )
  if (!missing?.length) return undefined
  return `${id} needs ${missing.join(' and ')}, which this machine does not have. ${needs?.advice}`
}
