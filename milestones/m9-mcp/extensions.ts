// The wiring of other people's code: MCP servers and hooks, as far as this folder is trusted.
import type { Emit } from './core/events.ts'
import { PERMISSION_MODES } from './hooks/claude-code.ts'
import { type Hook, parseHooks } from './hooks/config.ts'
import { Hooks } from './hooks/hooks.ts'
import type { Terminal } from './interaction/terminal.ts'
import type { Folders } from './lib/folders.ts'
import { adaptAll } from './mcp/adapt.ts'
import { readServers, type ServerConfig } from './mcp/config.ts'
import { startServers } from './mcp/connect.ts'
import type { Policy } from './permissions/policy.ts'
import { filesNamedBy } from './permissions/scripts.ts'
import type { Settings } from './permissions/settings.ts'
import type { Session } from './sessions/session.ts'

interface Host {
  folders: Folders
  env: NodeJS.ProcessEnv
  emit: Emit
}

const withProject = (env: NodeJS.ProcessEnv, { cwd }: Folders) => ({
  ...env,
  CLAUDE_PROJECT_DIR: cwd,
})

/** Starts nothing. `scripts` are the files that the hooks and servers would run. */
export function readExtensions(
  settings: Settings,
  folders: Folders,
  env: NodeJS.ProcessEnv,
  emit: Emit,
) {
  const hooks = settings.hooks.flatMap(({ section, folder }) =>
    parseHooks(section, { ...folders, cwd: folder }, emit),
  )
  const serverConfigs = readServers(folders.cwd, settings.trusted, withProject(env, folders), emit)
  const commands = [...hooks, ...serverConfigs.filter((each) => 'command' in each)]
  return { hooks, serverConfigs, scripts: filesNamedBy(commands, folders) }
}

export async function startMcp(
  configs: ServerConfig[],
  host: Host & { settings: Settings; terminal: Terminal },
) {
  const { settings, folders, env, terminal, emit } = host
  const serverEnv = withProject(env, folders)
  const servers = await terminal.during(async (signal) => {
    const started = await startServers(configs, folders.cwd, serverEnv, signal, emit)
    // Ctrl-C while the agent is still starting means quit.
    if (signal.aborted) terminal.quit('SIGINT')
    return started
  })
  const tools = adaptAll(servers, emit)
  // We cannot know these names when the settings are read, so a misspelt one shows only now.
  for (const rule of settings.deny.filter(({ name }) => name === 'tool')) {
    if (tools.some(({ name }) => rule.matches({ kind: 'tool', target: name }))) continue
    emit({ type: 'notice', text: `The deny rule ${rule.text} matches no tool. See /mcp.` })
  }
  return { servers, tools }
}

export function hooksFor(session: Session, host: Host & { hooks: Hook[]; policy: Policy }): Hooks {
  const { hooks, policy, folders, env, emit } = host
  const common = () => ({
    session_id: session.id,
    transcript_path: session.file,
    cwd: folders.cwd,
    permission_mode: PERMISSION_MODES[policy.mode],
  })
  return new Hooks(hooks, { env, emit, common })
}
