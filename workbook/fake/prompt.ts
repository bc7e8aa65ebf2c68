// A request as the model meets it: one run of pieces, tools first, then system, then messages.
// Token counts, the cache and thinking signatures are all worked out from this one view.
import type Anthropic from '@anthropic-ai/sdk'
import { isObject } from '../base/json.ts'
import { imageTokens } from './images.ts'
import { type Block, blocksOf, readable } from './read.ts'
import type { ApiRequest } from './types.ts'

export const BYTES_PER_TOKEN = 4

export interface Piece {
  section: 'tools' | 'system' | 'messages'
  path: string
  /** The same for two pieces that differ only in how they are written. */
  identity: string
  tokens: number
  block?: Block
  mark?: Anthropic.CacheControlEphemeral | null
}

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN)
}

export function tokensOf(pieces: Piece[]): number {
  return pieces.reduce((sum, piece) => sum + piece.tokens, 0)
}

export function piecesOf(request: Pick<ApiRequest, 'tools' | 'system' | 'messages'>): Piece[] {
  const tools = (request.tools ?? []).flatMap(
    ({ cache_control: mark, ...tool }, index): Piece[] => {
      // A deferred tool is no part of the prefix, so adding one spoils neither cache nor signatures.
      if ((tool as Anthropic.Tool).defer_loading) return []
      const [path, identity] = [`tools.${index}`, sortedJson(tool)]
      return [{ section: 'tools', path, identity, tokens: estimateTokens(identity), mark }]
    },
  )
  const system = blocksOf({ role: 'user', content: request.system || [] }).map((block, index) =>
    pieceOf(block, 'system', 'prompt', `system.${index}`),
  )
  const messages = request.messages.flatMap((message, index) =>
    blocksOf(message).map((block, at) =>
      pieceOf(block, 'messages', message.role, `messages.${index}.content.${at}`),
    ),
  )
  return [...tools, ...system, ...messages]
}

function pieceOf(block: Block, section: Piece['section'], role: string, path: string): Piece {
  const parts = withParts(block)
  const images = parts.filter((part) => part.type === 'image')
  const marks = parts.map((part) => ('cache_control' in part ? part.cache_control : undefined))
  return {
    section,
    path,
    block,
    identity: role + essence(block),
    tokens: images.reduce((sum, each) => sum + imageTokens(each), estimateTokens(readable(block))),
    mark: marks.find(Boolean),
  }
}

export function imagesOf({ messages }: Pick<ApiRequest, 'messages'>): Anthropic.ImageBlockParam[] {
  const blocks = messages.flatMap(blocksOf).flatMap(withParts)
  return blocks.filter((block) => block.type === 'image')
}

/** A block, and those that it holds. */
export function withParts(block: Block): Block[] {
  const content = (block.type === 'tool_result' && block.content) || []
  return [block, ...blocksOf({ role: 'user', content: content as string | Block[] })]
}

/** A block without its cache mark and the fields that may be left out at no change of meaning. */
function essence(block: Block): string {
  if (block.type === 'text') return JSON.stringify([block.type, block.text])
  if (block.type === 'thinking') return JSON.stringify([block.thinking, block.signature])
  if (block.type === 'tool_use') return sortedJson([block.type, block.id, block.name, block.input])
  if (block.type !== 'tool_result') return sortedJson({ ...block, cache_control: undefined })
  const parts = withParts(block).slice(1).map(essence)
  return `["tool_result",${JSON.stringify(block.tool_use_id)},${block.is_error === true},[${parts}]]`
}

export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_key, each: unknown) =>
    isObject(each)
      ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
      : each,
  )
}
