import type { Reading } from '../../core/reading.ts';
import { oneLine, shorten, storable } from '../../core/text.ts';
import { type Block, type Parsed, unreadable } from './blocks.ts';
import { toPassages } from './passages.ts';

const MAX_TITLE_LENGTH = 300;

/** Every reading is made here, so that what the contract promises of its text holds for all formats. */
export function assemble(parsed: Parsed, fallbackTitle: string): Reading {
  const blocks = parsed.blocks.map((block) => ({ ...block, text: clean(block.text) })).filter(hasText);
  // Headings with nothing under them are all that an outline has to say.
  const isOutline = blocks.every(({ kind }) => kind === 'heading');
  const passages = toPassages(isOutline ? blocks.map((block) => ({ ...block, kind: 'prose' })) : blocks);
  const isEmpty = passages.length === 0 && parsed.shortfall?.coverage !== 'none';
  const { shortfall } = isEmpty ? unreadable('it has no text') : parsed;
  return {
    title: asTitle(parsed.title ?? '') || asTitle(fallbackTitle) || 'Untitled',
    coverage: shortfall?.coverage ?? 'full',
    reason: shortfall ? storable(shortfall.reason) : null,
    text: blocks
      .map((block, index) => (index === 0 ? '' : block.continues ? ' ' : '\n\n') + block.text)
      .join(''),
    passages,
    pageCount: parsed.pageCount ?? null,
  };
}

export function unread(title: string, reason: string): Reading {
  return assemble(unreadable(reason), title);
}

export function abstractOnly(paper: { title: string; abstract: string }, reason: string): Reading {
  const blocks: Block[] = [
    { kind: 'heading', text: 'Abstract' },
    { kind: 'prose', text: paper.abstract },
  ];
  return assemble({ title: paper.title, blocks, shortfall: { coverage: 'abstract', reason } }, paper.title);
}

export const asTitle = (text: string) => shorten(oneLine(clean(text)), MAX_TITLE_LENGTH);

const hasText = ({ text }: Block) => /\S/.test(text);

/** Control characters, soft hyphens and zero-width spaces show nothing and would only defeat a search. */
function clean(text: string): string {
  return storable(text)
    .replace(/[^\P{Cc}\n\t]|[\u00AD\u200B\u2060\uFEFF]/gu, '')
    .normalize()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}
