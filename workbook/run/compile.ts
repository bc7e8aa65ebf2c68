// Compiles an agent, so that it starts in a fraction of the time that tsx would take. It still sees
// its own paths, and its stack traces still name its own lines.

import { cpSync, existsSync, realpathSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Plugin } from 'esbuild'
import { bundle, keepImportMeta, REQUIRE } from '../base/bundle.js'
import { sha256 } from '../base/files.ts'
import { modulesWith } from '../base/launcher/find-package.js'
import { removeFolder } from '../base/temporary.ts'

/** These are hundreds of files each, so they are loaded as a few. Other packages stay as they are. */
const BUNDLED = /^(@anthropic-ai\/sdk|zod)(\/|$)/
const OUR_PACKAGES = createRequire(import.meta.url).resolve.paths('any') ?? []
const CACHE = join(modulesWith('zod', import.meta.dirname) ?? '', '.cache/agent-workbook')
const SHORT_LIVED = join(import.meta.dirname, 'short-lived.js')
const OWN_REQUIRE = REQUIRE.replace('import.meta.url', 'process.argv[1]')

/** Writes into the empty `folder`, and returns Node's arguments. The modules in `inject` run first. */
export async function compile(
  entry: string,
  folder: string,
  inject: string[] = [],
): Promise<string[]> {
  const outfile = join(folder, 'program.mjs')
  const parts: Record<string, string> = {}
  await bundle({
    write: true,
    keepNames: true,
    absWorkingDir: dirname(entry),
    entryPoints: [entry],
    inject: [SHORT_LIVED, ...inject],
    outfile,
    conditions: ['node'],
    nodePaths: OUR_PACKAGES,
    tsconfigRaw: '{}',
    // The real path, as in its `import.meta`: a sandbox shows a link as a folder.
    banner: { js: `process.argv[1] = ${JSON.stringify(realpathSync(entry))};${OWN_REQUIRE}` },
    sourcemap: 'linked',
    sourcesContent: false,
    plugins: [packages(parts), keepImportMeta],
  })
  if (Object.keys(parts).length > 0) await addBundles(parts, join(folder, 'node_modules'))
  return ['--enable-source-maps', outfile]
}

/** Leaves each package out of the program, and notes in `parts` the files that are to be bundled. */
function packages(parts: Record<string, string>): Plugin {
  return {
    name: 'packages',
    setup(builder) {
      builder.onResolve({ filter: /^[^./#][^:]*$/ }, async (asked) => {
        const { path, kind, resolveDir, pluginData } = asked
        if (pluginData) return undefined
        const found = await builder.resolve(path, { kind, resolveDir, pluginData: 'again' })
        if (found.errors.length > 0 || found.external) return undefined
        if (kind === 'require-call') return { path: found.path, external: true }
        if (!BUNDLED.test(path)) return { path: pathToFileURL(found.path).href, external: true }
        parts[path] = found.path
        return { path: `./node_modules/${path}.mjs`, external: true }
      })
    },
  }
}

/** All in one build, so that they share their classes, and `instanceof` holds. */
async function addBundles(parts: Record<string, string>, outdir: string): Promise<void> {
  const marks = Object.entries(parts).map((part) => [...part, statSync(part[1]).mtimeMs])
  const cached = join(CACHE, sha256(marks.sort().join()))
  if (existsSync(cached)) return symlinkSync(cached, outdir)
  await bundle({
    write: true,
    keepNames: true,
    entryPoints: parts,
    outdir,
    outExtension: { '.js': '.mjs' },
    splitting: true,
    banner: { js: REQUIRE },
    // Node prints the line at which an error was thrown, so the lines are kept short.
    minifyWhitespace: true,
    lineLimit: 100,
  })
  const draft = `${cached}-${process.pid}`
  try {
    cpSync(outdir, draft, { recursive: true })
    renameSync(draft, cached)
  } catch {
    // Another run was first, or the packages are read-only.
    if (existsSync(draft)) removeFolder(draft)
  }
}
