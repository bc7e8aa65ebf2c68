// The terminal's window is closed while the agent works. It gets a signal, and its input breaks.
import { join } from 'node:path'
import { spawn } from '@lydell/node-pty'
import { expect, onTestFinished, test, vi } from 'vitest'
import { call } from '../../../tests/support/index.ts'
import { hasEnded, hasStarted } from '../../../tests/support/processes.ts'
import { createFake } from '../../fake/api.ts'
import { fakeEnvironment } from '../../fake/environment.ts'
import { listen } from '../../fake/loopback.ts'
import { LAST, solution } from '../agent/solution.ts'

test('closing the window stops the command that is running', async () => {
  const app = solution(LAST)
  const command = 'echo $$ > command.pid; sleep 60'
  const server = await listen(createFake({ respond: () => call('bash', { command }) }))
  onTestFinished(server.close)
  const main = join(app.agent.folder, 'main.ts')
  const args = ['--import', 'tsx', main, '--mode', 'yolo', '--cwd', app.dir]
  const env = fakeEnvironment(process.env, server.url, app.home.dir)
  const window = spawn(process.execPath, args, { env })
  window.write('Wait.\r')
  await vi.waitUntil(() => hasStarted(app, 'command.pid'), 30_000)

  // Its types leave out destroy(), which closes the terminal as a window does.
  Reflect.get(window, 'destroy').call(window)

  app.write('agent.pid', `${window.pid}`)
  await vi.waitUntil(() => hasEnded(app, 'agent.pid'), 30_000)
  expect(await hasEnded(app, 'command.pid')).toBe(true)
})
