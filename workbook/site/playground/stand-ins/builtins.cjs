// What the workbook and the first agents use of Node's other modules. Their names do not clash, so
// this file stands for each module that has no file or package of its own.

const { sha256 } = require('@noble/hashes/sha2.js')
const { Buffer } = require('buffer/')
const { EventEmitter } = require('events/')
const { format, inspect, stripVTControlCharacters } = require('node-inspect-extracted')

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 }
const channels = new EventEmitter()

function hashFrom(state) {
  return {
    update: (data) => hashFrom(state.update(Buffer.from(data))),
    copy: () => hashFrom(state.clone()),
    digest: (encoding) => Buffer.from(state.digest()).toString(encoding.replace('url', '')),
  }
}

/** `start` is given a function to call with the result. */
function abortable(start, { signal } = {}) {
  return new Promise((resolve, reject) => {
    const error = Object.assign(new Error('The operation was aborted'), { name: 'AbortError' })
    if (signal?.aborted) return reject(error)
    signal?.addEventListener('abort', () => reject(error))
    start(resolve)
  })
}

function Console({ stdout }) {
  const log = (...values) => void stdout.write(`${format(...values)}\n`)
  return { ...console, log, info: log, warn: log, error: log, debug: log, dir: log, table: log }
}

const randomBytes = (size) => Buffer.from(crypto.getRandomValues(new Uint8Array(size)))

module.exports = {
  // buffer
  Buffer,
  isUtf8: (bytes) => Buffer.from(bytes.toString()).equals(bytes),
  // child_process
  execSync: (command) => require('./shell.js').execSync(command),
  // console
  Console,
  // crypto
  createHash: () => hashFrom(sha256.create()),
  hash: (_name, text, encoding) => hashFrom(sha256.create()).update(text).digest(encoding),
  randomBytes,
  randomUUID: () =>
    randomBytes(16)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  // diagnostics_channel
  channel: (name) => ({ publish: (message) => channels.emit(name, message) }),
  subscribe: (name, listener) => channels.on(name, listener),
  // events
  EventEmitter,
  once: (emitter, name, options) =>
    abortable((done) => emitter.once(name, (...values) => done(values)), options),
  // inspector
  url() {},
  // net: the one socket leads to the page
  connect: () => globalThis.socket,
  // os
  availableParallelism: () => 1,
  constants: { signals: { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 } },
  homedir: () => process.env.HOME,
  loadavg: () => [0],
  tmpdir: () => '/tmp',
  // readline
  createInterface: (options) => new (require('./readline.js').Interface)(options),
  // timers/promises
  setImmediate: () => new Promise(setImmediate),
  setTimeout: (ms, value, options) => abortable((done) => setTimeout(done, ms, value), options),
  // url
  URL,
  fileURLToPath: (url) => decodeURIComponent(new URL(url).pathname),
  pathToFileURL: (path) => new URL(`file://${path}`),
  // util
  format,
  inspect,
  parseArgs: (config) => require('@pkgjs/parseargs').parseArgs(config),
  stripVTControlCharacters,
  styleText: (style, text) => `\x1b[${STYLES[style] ?? 0}m${text}\x1b[0m`,
}
