// m3.4: a line of bash is as allowed as the least allowed thing in it.
import { exportsOf } from '../support/exports.ts'
import { core, expect, field, project, task } from '../support/index.ts'
import { all, attempt, attemptLines, bash, rules } from './attempt.ts'

const home = rules({ allow: ['bash(echo *)', 'bash(cat *)'], deny: ['bash(rm *)'] })

/** Actions that look alike, since only `decideOne` may tell them apart. */
async function decideAll(decisions: string[], like = {}) {
  const { decideAll } = await exportsOf('permissions/decide.ts')
  const actions = decisions.map((decision) => ({ kind: 'bash', target: 'x', ...like, decision }))
  return decideAll(actions, ({ decision }) => decision)
}

task('m3.4', () => {
  core('a line runs unasked when every part of it is allowed', async () => {
    const lines = ['echo a && echo b', 'echo a | cat; echo c']

    const outcomes = await attemptLines(project({}, { home }), lines)

    expect(outcomes, 'echo and cat are both allowed').toEqual(all(lines, 'ran'))
  })

  core('one part that is not allowed makes it a question, wherever it stands', async () => {
    const lines = ['echo a && touch x', 'touch x; echo a', 'echo a | touch x | cat']

    const outcomes = await attemptLines(project({}, { home }), lines)

    expect(outcomes, 'touch is not allowed').toEqual(all(lines, 'asked'))
  })

  core('one denied part refuses the line, wherever it stands', async () => {
    const lines = ['echo a && rm -f x', 'rm -f x; echo a', 'touch y; rm -f x', 'rm -f x; touch y']

    const outcomes = await attemptLines(project({}, { home }), lines)

    expect(outcomes, 'deny beats ask, even when it comes later').toEqual(all(lines, 'refused'))
  })

  core('a redirection is a write, and is judged as one', async () => {
    const app = project({}, { home })
    const calls = [bash('echo a > x.txt')]

    const careful = await attempt(app, calls)
    const trusting = await attempt(app, calls, { mode: 'accept-edits' })

    expect(careful.outcomes, 'echo is allowed, but the write is not').toEqual(['asked'])
    expect(trusting.outcomes, 'in accept-edits, both are').toEqual(['ran'])
  })

  core('the strictest decision wins, in any order and among any number', async () => {
    const three = ['allow', 'ask', 'deny']
    const longer = (lists) => lists.flatMap((list) => three.map((next) => [...list, next]))
    const singles = longer([[]])
    const lists = [
      singles,
      longer(singles),
      longer(longer(singles)),
      longer([Array(80).fill('allow')]),
    ]

    for (const list of lists.flat()) {
      const wanted = three.findLast((decision) => list.includes(decision))
      for (const like of [
        {},
        { kind: 'read' },
        { kind: 'write' },
        { kind: 'tool' },
        { opaque: true },
      ]) {
        const about = `${list.length} actions that end in ${list.slice(-3).join(', ')}`
        expect(await decideAll(list, like), `wrong decision for ${about}`).toBe(wanted)
      }
    }
  })

  field('a call with no actions is allowed', async () => {
    expect(await decideAll([]), 'there is nothing to deny or to ask about').toBe('allow')
  })
})
