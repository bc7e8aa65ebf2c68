// The little of Markdown that the proofs and the site need: code, links and anchors.

import MarkdownIt from 'markdown-it'

/** It finds blocks only. Code spans and links are found below, since it gives no place for those. */
const lexer = new MarkdownIt('commonmark').disable('inline')
const SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g
/** An inline link, a reference's definition, or an HTML attribute, and then its target. */
const LINK = /(\]\(|^\[[^\]^]+\]: +|\b(?:href|src)=")(?![a-z]+:|\/\/)([^)"\s]+)/gm

export interface Link {
  /** As it is written. */
  target: string
  /** Empty for a place on the same page. */
  path: string
  anchor?: string
  start: number
}

export interface Code {
  /** Undefined for a span inside a line. */
  language?: string
  text: string
  start: number
}

interface Fence {
  language: string
  text: string
  /** It counts from 0, and ends after the closing fence. */
  lines: number[]
}

/** By page. Nearly every question about a page starts with this one. */
const known = new Map<string, Fence[]>()

export function fencesIn(text: string): Fence[] {
  const fences =
    known.get(text) ??
    lexer
      .parse(text, {})
      .filter(({ type }) => type === 'fence')
      .map(({ info, content, map }) => ({ language: info.trim(), text: content, lines: map ?? [] }))
  known.set(text, fences)
  return fences
}

/** For each line, whether it is a code fence or inside one. */
export function fencedLines(text: string): boolean[] {
  const isFenced = text.split('\n').map(() => false)
  for (const { lines } of fencesIn(text)) isFenced.fill(true, lines[0], lines[1])
  return isFenced
}

/** Code is blanked out character for character, so a place in the result is a place in the page. */
export function withoutFences(text: string): string {
  const isFenced = fencedLines(text)
  return text
    .split('\n')
    .map((line, at) => (isFenced[at] ? blank(line) : line))
    .join('\n')
}

export function withoutCode(text: string): string {
  return withoutFences(text).replace(SPAN, blank)
}

export function codeIn(text: string): Code[] {
  const rows = text.split(/(?<=\n)/)
  const fences = fencesIn(text).map(({ lines, ...code }) => ({
    ...code,
    start: rows.slice(0, lines[0]).join('').length,
  }))
  const spans = [...withoutFences(text).matchAll(SPAN)]
  return [...fences, ...spans.map(({ 2: text, index: start }) => ({ text, start }))]
}

/** The links that stay inside the workbook. */
export function linksIn(text: string): Link[] {
  return [...withoutCode(text).matchAll(LINK)].map(({ 1: opening, 2: target, index }) => {
    const [path, anchor] = target.split('#').map(decoded)
    return { target, path, anchor, start: index + opening.length }
  })
}

/** As GitHub makes it. */
export function anchorOf(heading: string): string {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-')
}

export function anchorsIn(text: string): string[] {
  const plain = [...withoutFences(text).matchAll(/^#+ (.*)$/gm)].map((found) => anchorOf(found[1]))
  return plain.map((anchor, index) => {
    const earlier = plain.slice(0, index).filter((other) => other === anchor).length
    return earlier > 0 ? `${anchor}-${earlier}` : anchor
  })
}

export function lineAt(text: string, start: number): number {
  return text.slice(0, start).split('\n').length
}

function blank(text: string): string {
  return ' '.repeat(text.length)
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}
