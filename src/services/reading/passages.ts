import type { Passage } from '../../core/reading.ts';
import type { Block } from './blocks.ts';
import { sectionsOf } from './sections.ts';

const MIN_LENGTH = 300;
const MAX_LENGTH = 1200;

const SENTENCE_END =
  /(?<!\b(?:al|e\.g|i\.e|cf|vs|Figs?|Eqs?|Sec|No|Dr|Mrs?|Ms|Prof|St|pp?|[A-Z]))[.!?]["'”’)\]]*\s+(?!\p{Ll})|[。！？।؟]+[”’」』）]*\s*/gu;
const LINE_END = /\n+/g;
/** Where to cut when there is no sentence end, best first. */
const LAST_RESORTS = [/[;:；，、]\s*|,\s+/g, /\s+/g];

/** Long paragraphs are cut and short ones gathered, never across a heading or a page. */
export function toPassages(blocks: readonly Block[]): Passage[] {
  const sections = sectionsOf(blocks);
  const pieces = blocks.flatMap((block, at) =>
    (block.kind === 'heading' ? [] : cut(block)).map((text) => ({
      piece: { text, page: block.page ?? null, section: sections[at] ?? null },
      aside: block.aside,
    })),
  );
  // A footnote follows its whole paragraph in the text, which may by then be on the next page.
  pieces.sort((a, b) => (a.piece.page ?? 0) - (b.piece.page ?? 0));

  // The running text, the notes and each figure or table are gathered apart from one another.
  const lastOf = new Map<string | undefined, Passage>();
  const passages: Passage[] = [];
  for (const { piece, aside } of pieces) {
    const isFloat = aside?.kind === 'float';
    const strand = isFloat ? aside.label : aside?.kind;
    const last = lastOf.get(strand);
    if (last && fitTogether(last, piece) && (isFloat || oneIsShort(last, piece))) {
      last.text += `\n\n${piece.text}`;
    } else {
      passages.push(piece);
      lastOf.set(strand, piece);
    }
  }
  return passages;
}

const fitTogether = (a: Passage, b: Passage) =>
  a.page === b.page && a.section === b.section && a.text.length + b.text.length + 2 <= MAX_LENGTH;

const oneIsShort = (a: Passage, b: Passage) => a.text.length < MIN_LENGTH || b.text.length < MIN_LENGTH / 3;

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
