// How a check of the from-scratch track fails: with a verdict, and one sentence on what went wrong.

export type Fault = 'wrong' | 'crashed' | 'never finished' | 'sent no request' | 'left processes'

export class Failure extends Error {
  readonly verdict: Fault

  constructor(message: string, verdict: Fault = 'wrong') {
    super(message)
    this.verdict = verdict
  }
}

/** `otherwise` says what the program did, and what was wanted. */
export function want(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Failure(otherwise)
}

/** A program's own text, short enough to go inside a sentence. */
export function quoted(text: unknown): string {
  const json = JSON.stringify(text) ?? 'nothing'
  return json.length > 160 ? `${json.slice(0, 100)} … ${json.slice(-50)}`.toWellFormed() : json
}
