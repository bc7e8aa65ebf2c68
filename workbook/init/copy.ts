// Gathers the files of a fresh workbook, from a checkout or from the installed package.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { milestones } from '../course/index.ts'
import { listFiles, readBytes, readText } from '../files.ts'
import { pristineFolder } from '../starter/pristine.ts'
import { SCRATCH, scratchStarter } from '../starter/scratch.ts'

/** By path from the workbook's root. */
export type Tree = Map<string, Buffer | string>

/** npm leaves these out of every tarball. A test keeps them the same as the real ones. */
export const UNPACKED = {
  '.gitignore': 'node_modules\n.venv/\n.workbook/\n.env\ndist/\n*.tgz\n.DS_Store\n',
  '.npmrc': 'omit-lockfile-registry-resolved=true\nsave-exact=true\nfund=false\naudit=false\n',
}

/** It leaves out the lockfile too, so `npm run prepare` copies that here. */
const PACKED_LOCKFILE = 'dist/lockfile.json'

/** Only what package.json lists is taken: a teacher's folder may hold marks or a key. */
export function freshTree(root: string): Tree {
  const listed: string[] = JSON.parse(readText(join(root, 'package.json')) ?? '').files
  const paths = ['package.json', ...listed]
    .filter((path) => !/^(!|milestones|dist)/.test(path))
    .flatMap((path) =>
      statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory()
        ? listFiles(join(root, path)).map((name) => `${path}/${name}`)
        : [path],
    )
  const tree: Tree = new Map(Object.entries(UNPACKED))
  for (const path of paths) {
    const bytes = readBytes(join(root, path))
    if (bytes) tree.set(path, bytes)
  }
  const lockfile =
    readBytes(join(root, 'package-lock.json')) ?? readBytes(join(root, PACKED_LOCKFILE))
  if (lockfile) tree.set('package-lock.json', lockfile)

  for (const milestone of milestones) {
    for (const [path, text] of pristineFolder(root, milestone)) {
      tree.set(`milestones/${milestone.folder}/${path}`, text)
    }
  }
  for (const [path, text] of scratchStarter()) tree.set(`${SCRATCH}/${path}`, text)
  return tree
}
