// A scenario is a list of scenes, and a scene is some cases in some situations. Both are made of steps.

import type { ToolResult } from '../../../workbook/fake/read.ts'
import type { ApiRequest, Reply } from '../../../workbook/fake/types.ts'
import type { Place } from './place.ts'

/** A tool call that the model makes, and what must come of it. */
export interface Call {
  name: string
  input: object
  /** The sentence that `check` tests. */
  rule: string
  /** It runs when the result arrives, so all the calls of that reply have run. */
  check(result: ToolResult, request: ApiRequest): unknown
  /** The call that the model makes because of this result. */
  next?(result: ToolResult): Call | undefined
  /** The user's line, if the mode asks about this tool: by default `y`. Null if nobody may be asked. */
  answer?: string | null
  /** Text that the user must have been shown. */
  shows?: string[]
  /** What the model says to the subagent of a `task` call. */
  subagent?: Step[]
  /** That subagent need not get to its last step. */
  mayStop?: boolean
}

/** One reply of the model. With no calls, it ends the turn. */
export interface Step {
  calls: Call[]
  texts?: string[]
  /** Text blocks of white space or of nothing, which come before the others and after them. */
  blanks?: string[]
  /** The prompt that it answers. The first step of each turn is given one. */
  prompt?: string
  /** Lines that are typed before that prompt, and are not prompts. */
  blankLines?: string[]
  /** It runs just before the reply is sent. */
  before?(): void
  /** Transient errors that come first. */
  faults?: Reply[]
  /** An HTTP status that comes in place of the reply, and is final. */
  error?: number
  /** The share of the context window that the reply's usage reports. */
  share?: number
  /** How a request for a summary goes, after this reply. */
  summary?: 'fails' | 'is empty' | 'is blank' | 'is retried' | 'breaks once'
  /** The turn ends here although there are calls, because of --max-turns. */
  isAtLimit?: boolean
  /** The program may go on to the next prompt without asking for this reply. */
  isOptional?: boolean
  /** The reply stops after its text, and never ends. */
  hangs?: boolean
  /** Once the reply is sent, the program is killed when this is true. */
  killWhen?(stdout: string, request: ApiRequest): boolean
  /** The program ends after this step, and is started again with --continue. */
  restart?: 'as it is' | 'with half a line'
  /** Where the step came from, for shrinking and for messages. */
  scene?: Scene
  case?: Case
  place?: Place
}

/** How the program is started. */
export interface Settings {
  /** With -p, where the scenario is one turn. */
  print?: boolean
  /** `none` gives no flag. By default it is yolo, from s2 on. */
  mode?: 'none' | 'default' | 'accept-edits'
  /** It starts in another folder, with a --cwd of this kind. */
  cwd?: 'relative' | 'absolute'
  /** `none` gives no flag. By default it is more than any scenario needs. */
  maxTurns?: number | 'none'
  window?: number
  /** With --trust, in a project that has MCP servers, and from s9.3 hooks. */
  trust?: boolean
  /** Stdin ends at once, with no line break after its last line. */
  endsInput?: boolean
}

/** Calls that test a rule. A situation arises just before the last step. */
export interface Case {
  name: string
  steps(place: Place): Step[]
  /** It uses only the tools of a subagent. */
  onlyReads?: boolean
  /** It needs all its steps to be in one process. */
  needsMemory?: boolean
  /** It replaces a file that it read earlier, which a program may refuse once a summary has dropped that. */
  needsHistory?: boolean
  fits?(settings: Settings): boolean
}

export interface Situation {
  /** Finishes the sentence "The case was tried". */
  name: string
  /** The task that brings it. */
  from: string
  around(steps: Step[], place: Place): Step[]
  fits?(settings: Settings): boolean
  admits?(each: Case): boolean
}

export interface Scene {
  cases: Case[]
  /** From the innermost to the outermost. */
  situations: Situation[]
}

export interface Scenario {
  /** The rules of this task and of all before it apply. */
  task: string
  settings: Settings
  scenes: Scene[]
}
