// A folder of fixtures, and the random values that go in them.

import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, resolve } from 'node:path'

/** By path. A path that ends in `/` is a folder, and any other object is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>

export class Folder {
  readonly dir: string

  constructor(dir: string, files: Files) {
    this.dir = dir
    fs.mkdirSync(dir, { recursive: true })
    for (const [path, content] of Object.entries(files)) this.write(path, content)
  }

  path(path: string): string {
    return resolve(this.dir, path)
  }

  read(path: string): string {
    if (!this.exists(path)) throw new Error(`Wanted the file ${path}, but there is none.`)
    return fs.readFileSync(this.path(path), 'utf8')
  }

  exists(path: string): boolean {
    return fs.existsSync(this.path(path))
  }

  write(path: string, content: Files[string]): void {
    const isFolder = path.endsWith('/')
    fs.mkdirSync(isFolder ? this.path(path) : dirname(this.path(path)), { recursive: true })
    if (isFolder) return
    const isRaw = typeof content === 'string' || content instanceof Uint8Array
    fs.writeFileSync(this.path(path), isRaw ? content : JSON.stringify(content, null, 2))
  }

  /** Makes `path` a symbolic link to `target`. */
  link(path: string, target: string): void {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true })
    fs.symlinkSync(target, this.path(path))
  }
}

/** A value that no agent can know unless a tool really brings it back. */
export function secret(label = 'secret'): string {
  return `${label}_${randomUUID().slice(-10)}`
}
