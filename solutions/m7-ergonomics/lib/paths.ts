// The one path contract: any path may come in, and every path goes out ready for the next tool.
import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

export function resolvePath(path: string, { cwd }: { cwd: string }): string {
  return resolve(cwd, path)
}

export function showPath(file: string, { cwd }: { cwd: string }): string {
  const path = file.startsWith(cwd + sep) ? file.slice(cwd.length + 1) : relative(cwd, file)
  return path.replaceAll(sep, '/') || '.'
}

/** The nearest folder, from `folder` upward, that holds a `.git`. */
export function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder))
}

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file)
  return path.split(sep)[0] !== '..' && !isAbsolute(path)
}
