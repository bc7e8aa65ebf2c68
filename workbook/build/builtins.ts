// Has a bundle load each of Node's own modules when the code that imports it first runs. An `import`
// would load them all at the start, and run every getter that they have, which loads yet more.

import { builtinModules } from 'node:module'
import type { Plugin } from 'esbuild'

export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(build) {
    const filter = new RegExp(`^node:|^(${builtinModules.join('|')})$`)
    build.onResolve({ filter }, ({ path, kind, namespace }) => {
      if (kind !== 'import-statement') return undefined
      const next = namespace === 'builtin' ? 'loaded' : 'builtin'
      return { path: path.replace(/^(node:)?/, 'node:'), namespace: next }
    })
    // Without this module in between, esbuild would copy the exports for each file that wants one.
    build.onLoad({ filter, namespace: 'builtin' }, ({ path }) => ({
      contents: `export * from '${path}'; export default process.getBuiltinModule('${path}')`,
    }))
    build.onLoad({ filter, namespace: 'loaded' }, ({ path }) => ({
      contents: `module.exports = require('${path}')`,
    }))
  },
}
