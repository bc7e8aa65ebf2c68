// The system prompt. It is built once for a conversation: any change would empty the cache and
// void the model's thinking, so nothing that can change, such as the mode, belongs in it.
import { platform } from 'node:os'
import { repositoryRoot } from '../lib/paths.ts'
import type { Memory } from './memory.ts'
import { todo } from '../todo.ts'

/** `date` is written as 2026-12-25. */
export type Surroundings = { cwd: string; platform: string; date: string; isRepository: boolean }

export function surroundings(cwd: string): Surroundings {
  // The user's date, not UTC's.
  const now = new Date()
  const date = new Date(+now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
  return { cwd, platform: platform(), date, isRepository: repositoryRoot(cwd) !== undefined }
}

export function systemPrompt(where: Surroundings, memory: Memory[]): string {
  // #region m4.1 prompt
  // Brief the model in your own words: its role, how to work, and the four facts in `where`.
  // Include `memorySection(memory)`. The same arguments must always give the same text.
  // docs/writing-prompts.md has a rubric.
  return todo<string>('m4.1', 'You are a coding agent.')
  // #endregion
}

/** The instruction files, each under its path, or nothing if there are none. */
export function memorySection(memory: Memory[]): string {
  if (memory.length === 0) return ''
  const files = memory.map(
    ({ file, text }) => `<instructions file="${file}">\n${text.trim()}\n</instructions>`,
  )
  return `\n# The user's instructions\nFollow these. Where two disagree, the later one wins.\n\n${files.join('\n\n')}`
}

export const INIT_PROMPT = `Look through this project, then write an AGENT.md at its top for a coding agent that is new to it.
Give the commands to build and test it, its layout, and any conventions that are not plain from the code.
Keep it under 40 lines. If instructions already exist, improve them and keep what they say.`
