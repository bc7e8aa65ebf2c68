// e1: fewer questions, and better ones. A command that only reads needs none.

// #region e1 feature
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../lib/api/errors.ts'
import { writeAtomic } from '../lib/atomic-write.ts'
import { realPath } from '../lib/folders.ts'
import { showPath } from '../lib/paths.ts'
import type { Offer, Verdict } from '../lib/permissions/policy.ts'
import { applies, parseRule } from '../lib/permissions/rules.ts'
import { folderSettingsFile } from '../lib/permissions/settings.ts'
import { actionsOfLine } from '../lib/permissions/shell.ts'
import { inFormatOf } from '../lib/safe-write.ts'
import { readText } from '../lib/text.ts'
import { effectsOf } from '../lib/tools/effects.ts'
import { tryOr } from '../lib/try-or.ts'
import { editsAmong } from './approvals/edits.ts'
import { exposureOf } from './approvals/exposure.ts'
import { addToList } from './approvals/json-edit.ts'
import { pathFrom, type Step, stepsOf } from './approvals/line.ts'
import { type Program, program, type Read, readsOf } from './approvals/program.ts'
import {
  GIT_DIFF_OPTIONS,
  GIT_PATCH,
  GIT_SUMMARY,
  gitLogReads,
  PROGRAMS,
} from './approvals/programs.ts'
import { projectCodeIn } from './approvals/project-code.ts'
import { isGuardedStep, runnerOf } from './approvals/runners.ts'
import type { Feature, Host } from './feature.ts'
import { offerFolder } from './other-folders.ts'

const MAX_ENTRIES = 10_000
const UNKNOWN = 'what this line does is not known until it runs'
const FIND_ALONE = /^([!()]|-(not|o|or|a|and|print|print0|prune|empty))$/
const FIND_WITH_VALUE = /^-(i?name|i?path|type|maxdepth|mindepth|size|mtime|mmin)$/
/** The model cannot see the questions, so it does not know what they cost. */
const ADVICE = `Commands that only read need no approval. In accept-edits mode, nor do mkdir, mv, git mv and sed -i 's/old/new/g' on files that you name.
A $(...), variable, loop, xargs, redirection to a file or inline script interrupts the user with a question. Prefer a plain command or a file tool.`

// Each lists what is safe. A list of what is not would miss `sort --out=x`, and next year's option.
const READERS: Record<string, Program> = {
  ...PROGRAMS,
  sort: program('-bfhnruV -k:t: --reverse --unique --numeric-sort'),
  // A second operand is the file that it writes.
  uniq: program('-cdiu', (parsed) => (readsOf(parsed).length > 1 ? undefined : readsOf(parsed))),
  'git diff': program(GIT_DIFF_OPTIONS, (parsed, cwd) =>
    gitLogReads(parsed, cwd, parsed.has(GIT_PATCH) || !parsed.has(GIT_SUMMARY)),
  ),
  find(args) {
    const start = args.findIndex((word) => /^(-.|[!(]$)/.test(`${word}`))
    const paths = start === -1 ? args : args.slice(0, start)
    for (let at = paths.length; at < args.length; at++) {
      const takesValue = FIND_WITH_VALUE.test(`${args[at]}`) && typeof args[at + 1] === 'string'
      if (takesValue) at++
      else if (!FIND_ALONE.test(`${args[at]}`)) return undefined
    }
    return (paths.length > 0 ? paths.flat() : ['.']).map((path) => ({ path, reach: 'listing' }))
  },
}

/** All that a command would read, or undefined if it may do more than read. */
function readsOfStep({ program, args, cwd, inputs, writes }: Step): Read[] | undefined {
  const name = [`${program} ${args[0]}`, program].find((each) => Object.hasOwn(READERS, each))
  if (!name || writes || program.includes(' ')) return undefined
  const reads = READERS[name](name === program ? args : args.slice(1), cwd)
  const all = reads?.concat(inputs.map((path) => ({ path, reach: 'path' })))
  return all?.map((read) => ({ ...read, path: pathFrom(cwd, read.path) }))
}

/** Why this read needs a question, if it does. */
function objection({ path, reach }: Read, { folders, policy, settings }: Host): string | undefined {
  // Both follow links: one can point out of the project, or at a denied file.
  const name = showPath(realPath(path), folders)
  if (!policy.isInReach(path)) return `${name} is outside the folder`
  if (!policy.canRead(path)) return `a deny rule covers ${name}`
  const rule = settings.deny.find(({ name }) => name === 'read')
  if (reach === 'name' || reach === 'path' || !rule) return undefined
  if (reach === 'history') return `git could show a file that ${rule.text} covers`

  const queue = tryOr(false, () => statSync(path).isDirectory()) ? [realPath(path)] : []
  let visited = 0
  for (const folder of queue) {
    const entries = tryOr(undefined, () => readdirSync(folder, { withFileTypes: true }))
    visited += entries?.length ?? Infinity
    if (!entries || visited > MAX_ENTRIES)
      return `not every file could be checked against ${rule.text}`
    for (const entry of entries.filter((each) => reach === 'tree' || each.isDirectory())) {
      const file = join(folder, entry.name)
      if (!policy.canRead(file)) return `a deny rule covers ${showPath(file, folders)}`
      if (entry.isDirectory()) queue.push(file)
    }
  }
}

/** The policy's verdict on a line, looked at again. With `mayShowAll`, it never gains a question. */
function judgeLine(line: string, verdict: Verdict, mayShowAll: boolean, host: Host): Verdict {
  const { folders, settings } = host
  const steps = stepsOf(line, folders.cwd, host.env)
  // After a cd, the policy's "outside the folder" is only a guess.
  if (!steps) return explained(verdict, UNKNOWN, /\bcd\s/.test(line))
  const listed = steps.map(readsOfStep)
  const risks = steps.map((step, at) => listed[at] && projectCodeIn(step, host))
  const reads = listed.map((each, at) => (risks[at] ? undefined : each))
  const others = steps.filter((_, at) => !reads[at] || !settings.readOnlyCommands)
  const readOnly = others.length === 0
  // A rule for grep is not a rule for every file that grep can reach.
  for (const [at, step] of mayShowAll && verdict.decision === 'allow' ? [] : steps.entries()) {
    const why = reads[at] && exposureOf(step, reads[at], host)
    if (why) return { ...verdict, readOnly, decision: 'ask', guarded: true, why }
  }
  if (verdict.decision === 'allow') return { ...verdict, readOnly }
  for (const read of reads.flatMap((each) => each ?? [])) {
    const why = objection(read, host)
    if (why)
      return { ...verdict, readOnly, why, offers: readOnly ? offerFolder(read.path, host) : [] }
  }
  // Not `guarded`, which takes any argument for a path, even the pattern in grep "/api/users".
  if (readOnly) return { ...verdict, readOnly, decision: 'allow', guarded: false }

  // The rest need a rule, as `npm test | tail` does. Only a runner's rule vouches for another folder.
  const mayUseRules = !verdict.guarded && !steps.some(({ program }) => program === 'cd')
  const isCovered = (step: Step) => {
    const runner = runnerOf(step, host)
    if (!runner && !mayUseRules) return false
    const actions = runner ? [runner.action] : actionsOfLine(step.text, folders)
    return actions.every((it) => !it.opaque && settings.allow.some((rule) => applies(rule, it)))
  }
  const edits = editsAmong(steps, host)
  const open = others.filter((step) => !edits.includes(step) && !isCovered(step))
  if (open.length === 0) return { ...verdict, decision: 'allow', guarded: false }
  const why = risks[steps.indexOf(open[0])] ?? `${open[0].text} may do more than read`
  const rules = open.map((step) => runnerOf(step, host)?.rules)
  if (rules.every((each) => each !== undefined)) {
    return { ...verdict, guarded: false, why, offers: [offerToSave(rules.flat(), host)] }
  }
  return explained(verdict, why, !open.some((step) => isGuardedStep(step, host)))
}

/** A guarded call's question already says why it is asked, unless the guard is in doubt. */
function explained(verdict: Verdict, why: string, isInDoubt = false): Verdict {
  return verdict.guarded && !isInDoubt ? verdict : { why, ...verdict }
}

function offerToSave(rules: string[], { folders, settings, emit }: Host): Offer {
  const texts = [...new Set(rules)]
  const take = () => {
    settings.allow.push(...texts.map((text) => parseRule(text, 'allow', folders)))
    const file = realPath(folderSettingsFile(folders))
    try {
      // Read it now: the user, or another agent, may have changed it since we started.
      let json = existsSync(file) ? readText(file) : ''
      if (json.trim() === '') json = '{ "version": 1 }\n'
      for (const text of texts) json = addToList(json, ['permissions', 'allow'], text)
      writeAtomic(file, inFormatOf(file, file, json))
      emit({ type: 'notice', text: `Saved in ${file}.` })
    } catch (error) {
      const text = `Not saved, so it lasts until you quit. Fix ${file}: ${messageOf(error)}`
      emit({ type: 'notice', text })
    }
  }
  return { word: 'always', label: `[a]lways allow ${texts.join(', ')} in this folder`, take }
}

export function approvals(host: Host): Feature {
  const { policy } = host
  const take = () => {
    policy.mode = 'accept-edits'
  }
  const allEdits: Offer = { word: 'edits', label: 'allow all [e]dits', take }
  return {
    system: host.options.sandbox || policy.mode === 'yolo' ? undefined : ADVICE,
    judge: (next) => (tool, input, hookDecision) => {
      const verdict = next(tool, input, hookDecision)
      if (verdict.decision === 'deny') return verdict
      const [effect, ...more] = effectsOf(tool, input)
      const isLine = effect && 'shell' in effect && more.length === 0
      // The sandbox says "allow" as a hook does, and hides from the command what it may not see.
      const mayShowAll =
        policy.mode === 'yolo' || (hookDecision === 'allow' && host.options.sandbox)
      const judged = isLine ? judgeLine(effect.shell, verdict, mayShowAll, host) : verdict
      if (hookDecision === 'ask')
        return { ...verdict, readOnly: judged.readOnly, why: 'a hook asked' }
      if (isLine || verdict.decision === 'allow') return judged
      // Offer it only where it would have spared this question.
      const isEdit = !verdict.guarded && verdict.actions.every(({ kind }) => kind === 'write')
      const why = `no rule allows this ${isEdit ? 'edit' : 'call'} in ${policy.mode} mode`
      return explained(isEdit ? { ...verdict, offers: [allEdits] } : verdict, why)
    },
  }
}
// #endregion
