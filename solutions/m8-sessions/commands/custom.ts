// The user's own slash commands, each of which sends a saved prompt.
import { type CustomCommand, fillIn } from '../interaction/custom-commands.ts'
import type { App, Command } from '../interaction/repl.ts'
import type { Screen } from '../interaction/screen.ts'

/** `builtIn`, then each custom command whose name is free. */
export function withCustom(
  builtIn: Command[],
  custom: CustomCommand[],
  turn: App['turn'],
  screen: Screen,
): Command[] {
  const taken = ['help', 'exit', ...builtIn.map(({ name }) => name)]
  const added = custom.flatMap(({ name, help, template, ignored = [] }): Command[] => {
    const prompt = (args: string) => {
      const note = `Ignored in ${name}.md: ${ignored.join(', ')}. Only $ARGUMENTS and description work.`
      if (ignored.length > 0) screen.note(note, 'yellow')
      return fillIn(template, args).trim() || `/${name}`
    }
    if (!taken.includes(name))
      return [{ name, help, prompt, run: (args, signal) => turn(prompt(args), signal) }]
    screen.note(`/${name} is built in. To use your ${name}.md, rename it.`, 'yellow')
    return []
  })
  return [...builtIn, ...added]
}
