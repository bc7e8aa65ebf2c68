// Keeps the chosen provider's key from the programs that the agent starts.

/** Unless it is the provider, OPENAI_* stays: the project's tests or MCP servers may need it. */
export function withoutProvider(env: NodeJS.ProcessEnv, provider: string): NodeJS.ProcessEnv {
  const prefix = `${provider.toUpperCase()}_`
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith(prefix)))
}
