// The user's settings and the project's. A project came from someone else, so until it is trusted
// it can forbid things but grant nothing.

import { join } from 'node:path'
import { z } from 'zod'
import { messageOf } from '../core/errors.ts'
import type { Emit } from '../core/events.ts'
import { writeAtomic } from '../lib/atomic-write.ts'
import { type Folders, realPath } from '../lib/folders.ts'
import { keys, readJson } from '../lib/json.ts'
import { repositoryRoot } from '../lib/paths.ts'
import { parseRule, type Rule } from './rules.ts'

export interface Settings {
  allow: Rule[]
  deny: Rule[]
  trusted: boolean
}

const version = z.literal(1, 'this agent reads version 1, so it may need an update').optional()

export function loadSettings(folders: Folders, trustNow: boolean, emit: Emit): Settings {
  const user = readSettings(folders.home, folders)
  const atHome = realPath(folders.home) === folders.cwd
  const project = atHome ? undefined : readSettings(folders.cwd, folders)
  // Starting in a subfolder must not shed the repository's deny rules.
  const root = repositoryRoot(folders.cwd) ?? folders.cwd
  const above = root === folders.cwd ? undefined : readSettings(root, { ...folders, cwd: root })
  const trusted = checkTrust(folders, trustNow)
  if (!trusted && project?.permissions.allow.length) emit(notTrusted('allow rules'))
  const granting = trusted && project ? [user, project] : [user]
  return {
    allow: granting.flatMap(({ permissions }) => permissions.allow),
    deny: [user, above, project].flatMap((settings) => settings?.permissions.deny ?? []),
    trusted,
  }
}

export function notTrusted(what: string) {
  const text = `This folder is not trusted, so its ${what} are ignored. Read them, then use --trust.`
  return { type: 'notice', text } as const
}

function readSettings(folder: string, folders: Folders) {
  const rules = (list: 'allow' | 'deny') => {
    const rule = z.string().transform((text, check) => {
      try {
        return parseRule(text, list, folders)
      } catch (error) {
        check.addIssue(messageOf(error))
        return z.NEVER
      }
    })
    return z.array(rule).default([])
  }
  const schema = keys({
    $schema: z.string().optional(),
    version,
    permissions: keys({ allow: rules('allow'), deny: rules('deny') }).prefault({}),
  })
  return readJson(join(folder, '.agent', 'settings.json'), schema)
}

/** The list is kept at home, where no project can add itself to it. */
function checkTrust({ cwd, home }: Folders, trustNow: boolean): boolean {
  const file = join(home, '.agent', 'trusted.json')
  const { folders } = readJson(
    file,
    z.object({ version, folders: z.array(z.string()).default([]) }),
  )
  if (folders.includes(cwd)) return true
  if (!trustNow) return false
  writeAtomic(file, JSON.stringify({ version: 1, folders: [...folders, cwd] }, null, 2))
  return true
}
