// Compiles a program once, so that each of its many runs starts in a fraction of the time that tsx
// would take. It still sees its own paths, and its stack traces still name its own lines.

import { readFileSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { dirname, extname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type BuildFailure, build, type Plugin, transform } from 'esbuild'
import { describeBuildError } from '../grader/compile.ts'

/** These are hundreds of files each. Other packages stay where they are, as some hold binaries. */
const BUNDLED = /^(@anthropic-ai\/sdk|zod)(\/|$)/
const OUR_PACKAGES = createRequire(import.meta.url).resolve.paths('any') ?? []

export type Compiled = { command: string[] } | { error: string }

/** `entry` is absolute. The result is written into `folder`. */
export async function compile(entry: string, folder: string): Promise<Compiled> {
  const outfile = join(folder, 'program.mjs')
  const banner = `process.argv[1] = ${JSON.stringify(entry)}
const require = process.getBuiltinModule('node:module').createRequire(process.argv[1]);`
  try {
    await build({
      absWorkingDir: dirname(entry),
      entryPoints: [entry],
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
      conditions: ['node'],
      nodePaths: OUR_PACKAGES,
      keepNames: true,
      tsconfigRaw: '{}',
      banner: { js: banner },
      sourcemap: 'linked',
      sourcesContent: false,
      logLevel: 'silent',
      plugins: [packagesInPlace, ownAddresses],
    })
    return { command: [process.execPath, '--enable-source-maps', outfile] }
  } catch (error) {
    return { error: describeBuildError(error as BuildFailure, dirname(entry)) }
  }
}

const packagesInPlace: Plugin = {
  name: 'packages-in-place',
  setup(builder) {
    builder.onResolve(
      { filter: /^[^./#]/ },
      async ({ path, importer, kind, resolveDir, pluginData }) => {
        if (
          pluginData ||
          isBuiltin(path) ||
          BUNDLED.test(path) ||
          importer.includes('/node_modules/')
        )
          return undefined
        const found = await builder.resolve(path, { kind, resolveDir, pluginData: 'again' })
        if (found.errors.length > 0) return undefined
        return {
          path: kind === 'require-call' ? found.path : pathToFileURL(found.path).href,
          external: true,
        }
      },
    )
  },
}

/** Keeps `import.meta` pointing at each source file. */
const ownAddresses: Plugin = {
  name: 'own-addresses',
  setup(builder) {
    builder.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
      const source = path.includes('/node_modules/') ? '' : readFileSync(path, 'utf8')
      if (!source.includes('import.meta')) return undefined
      const { code } = await transform(source, {
        loader: extname(path).endsWith('ts') ? 'ts' : 'js',
        sourcefile: path,
        sourcemap: 'inline',
        define: {
          'import.meta.url': JSON.stringify(pathToFileURL(path)),
          'import.meta.filename': JSON.stringify(path),
          'import.meta.dirname': JSON.stringify(dirname(path)),
        },
      })
      return { contents: code }
    })
  },
}
