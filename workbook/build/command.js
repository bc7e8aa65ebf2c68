#!/usr/bin/env node
// The command in a built agent's folder. It runs agent.js, and keeps the code that Node compiled
// for it, so that later starts need not compile it again.

// An `import` of these would also load parts of Node that the agent may never use.
const fs = process.getBuiltinModule('node:fs')
const { createRequire } = process.getBuiltinModule('node:module')
const { Script } = process.getBuiltinModule('node:vm')
const { crc32 } = process.getBuiltinModule('node:zlib')

const CHECKSUM_BYTES = 64

const folder = import.meta.dirname
const filename = `${folder}/agent.js`
// Node would accept the compiled code of any other script of the same length.
const made = `${fs.statSync(filename).ctimeMs}`
const cache = `${folder}/compiled-${process.version}`

const cachedData = readCache()
const script = new Script(fs.readFileSync(filename, 'utf8'), { filename, cachedData })
if (!cachedData || script.cachedDataRejected) saveAfterFirstRequest()
const run = script.runInThisContext()
await run(createRequire(filename), (name, options) => import(name, options), import.meta)

/** It follows the code in the cache. Node does not check for damage, and would crash on it. */
function checksumOf(code) {
  return Buffer.from(`${made} ${crc32(code)}`.padEnd(CHECKSUM_BYTES))
}

function readCache() {
  try {
    const saved = fs.readFileSync(cache)
    const code = saved.subarray(0, -CHECKSUM_BYTES)
    return checksumOf(code).equals(saved.subarray(-CHECKSUM_BYTES)) ? code : undefined
  } catch {
    return undefined
  }
}

/** A function is compiled at its first call. By then, all that a start needs has been called. */
function saveAfterFirstRequest() {
  const { channel } = process.getBuiltinModule('node:diagnostics_channel')
  const sent = channel('undici:request:bodySent')
  sent.subscribe(function save() {
    sent.unsubscribe(save)
    // Another run may be reading the cache at this moment.
    const draft = `${cache}.${process.pid}`
    try {
      const code = script.createCachedData()
      fs.writeFileSync(draft, Buffer.concat([code, checksumOf(code)]))
      fs.renameSync(draft, cache)
    } catch {
      // The folder is not ours, or the disk is full. The agent only starts more slowly.
      fs.rm(draft, () => {})
    }
  })
}
