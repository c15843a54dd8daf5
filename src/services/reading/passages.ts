import type { Passage } from '../../core/reading.ts';
import { oneLine, shorten } from '../../core/text.ts';
import type { Block } from './blocks.ts';

const MIN_LENGTH = 300;
const MAX_LENGTH = 1200;
const MAX_SECTION_LENGTH = 150;

const SENTENCE_END =
  /(?<!\b(?:al|e\.g|i\.e|cf|vs|Figs?|Eqs?|Sec|No|Dr|Mrs?|Ms|Prof|St|pp?|[A-Z]))[.!?]["'”’)\]]*\s+(?!\p{Ll})|[。！？।؟]+[”’」』）]*\s*/gu;
const LINE_END = /\n+/g;
/** Where to cut when there is no sentence end, best first. */
const LAST_RESORTS = [/[;:；，、]\s*|,\s+/g, /\s+/g];

/** Long paragraphs are cut and short ones gathered, never across a heading or a page. */
export function toPassages(blocks: readonly Block[]): Passage[] {
  const pieces: Passage[] = [];
  let section: string | null = null;
  for (const block of blocks) {
    if (block.kind === 'heading') section = shorten(oneLine(block.text), MAX_SECTION_LENGTH);
    else for (const text of cut(block)) pieces.push({ text, page: block.page ?? null, section });
  }
  // A footnote follows its whole paragraph in the text, which may by then be on the next page.
  pieces.sort((a, b) => (a.page ?? 0) - (b.page ?? 0));

  const passages: Passage[] = [];
  for (const piece of pieces) {
    const last = passages.at(-1);
    if (last && belongTogether(last, piece)) last.text += `\n\n${piece.text}`;
    else passages.push(piece);
  }
  return passages;
}

function belongTogether(a: Passage, b: Passage): boolean {
  if (a.page !== b.page || a.section !== b.section) return false;
  const oneIsShort = a.text.length < MIN_LENGTH || b.text.length < MIN_LENGTH / 3;
  return oneIsShort && a.text.length + b.text.length + 2 <= MAX_LENGTH;
}

function cut({ text, kind }: Block): string[] {
  const breaks = [
    ...(kind === 'lines' ? [LINE_END, SENTENCE_END] : [SENTENCE_END, LINE_END]),
    ...LAST_RESORTS,
  ];
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > MAX_LENGTH) {
    const left = text.length - start;
    const evenShare = left / Math.ceil(left / (MAX_LENGTH - MIN_LENGTH / 2));
    const length = bestCut(text.slice(start, start + MAX_LENGTH), Math.round(evenShare), breaks);
    pieces.push(text.slice(start, start + length));
    start += length;
  }
  pieces.push(text.slice(start));
  return pieces.map((piece) => (kind === 'lines' ? piece.trimEnd() : piece.trim())).filter(Boolean);
}

function bestCut(window: string, ideal: number, breaks: RegExp[]): number {
  for (const pattern of breaks) {
    const [nearest] = [...window.matchAll(pattern)]
      .map((match) => match.index + match[0].length)
      .filter((end) => end >= MIN_LENGTH / 2 && end < window.length)
      .sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal));
    if (nearest) return nearest;
  }
  return window.slice(0, ideal).isWellFormed() ? ideal : ideal - 1;
}
