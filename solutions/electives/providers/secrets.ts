// Keeps the chosen provider's key from the programs that the agent starts.

/** An unused provider's variables stay: the project's own tests or MCP servers may need them. */
export function withoutProvider(env: NodeJS.ProcessEnv, provider: string): NodeJS.ProcessEnv {
  const prefix = `${provider.toUpperCase()}_`
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith(prefix)))
}
