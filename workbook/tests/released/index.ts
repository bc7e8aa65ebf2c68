// The workbook as it was first released, so that compatibility is tested with no git history.
// 0.1.0.json.br is Brotli over {version, files, learner, state}, each of the three by path from the root:
//   files    its solutions/ and milestones/
//   learner  the files of a learner who wrote all 42 tasks their own way, and carried them forward
//   state    a .workbook/ that its own commands made. ROOT and HASH stand for the path of the copy

import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { writeFiles } from '../../files.ts'

type Texts = Record<string, string>

export const released: { files: Texts; learner: Texts; state: Texts } = JSON.parse(
  brotliDecompressSync(readFileSync(join(import.meta.dirname, '0.1.0.json.br'))).toString(),
)

/** One folder of it, by path within that folder. */
export function releasedFolder(folder: string, texts = released.files): Map<string, string> {
  const inside = Object.entries(texts).filter(([path]) => path.startsWith(`${folder}/`))
  return new Map(inside.map(([path, text]) => [path.slice(folder.length + 1), text]))
}

export function writeState(root: string): void {
  const project = join(root, '.workbook/scratch/project')
  const hash = createHash('sha256').update(project).digest('hex').slice(0, 12)
  const filled = (text: string) =>
    text.replaceAll('ROOT/', `${root}/`).replaceAll('-HASH', `-${hash}`)
  writeFiles(
    root,
    new Map(Object.entries(released.state).map(([path, text]) => [filled(path), filled(text)])),
  )
}
