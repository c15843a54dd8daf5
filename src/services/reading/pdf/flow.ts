import type { Block } from '../blocks.ts';
import { asidesOf } from './asides.ts';
import type { Body } from './body.ts';
import { CAPTION, closeUp, RUN_IN_ABSTRACT } from './headings.ts';
import { commonest, sameSize } from './measure.ts';
import { isScrap, isTable, LOWERCASE_START, type Paragraph, SENTENCE_END } from './paragraphs.ts';

/** How many notes, captions and labels of figures may stand between the two halves of a paragraph. */
const MAX_INTERRUPTIONS = 300;

interface Document {
  paragraphs: Paragraph[];
  headings: Set<Paragraph>;
  body: Body;
  join(lines: readonly string[]): string;
}

/** Follows each paragraph over columns and pages. The notes and figures that broke into it come after it. */
export function flow(document: Document): Block[] {
  const { paragraphs, headings, body, join } = document;
  const asides = asidesOf(paragraphs, headings, body);
  const taken = new Set<number>();
  const blocks: Block[] = [];
  for (const [start, paragraph] of paragraphs.entries()) {
    if (taken.has(start)) continue;
    const { page, lines } = paragraph;
    const aside = asides.get(paragraph);
    if (headings.has(paragraph)) {
      blocks.push({ kind: 'heading', text: closeUp(join(wordsOf(paragraph))), page });
    } else if (isTable(paragraph, body)) {
      const rows = lines.map(({ text }) => text.replaceAll('\t', ' | ')).join('\n');
      // A note in the type of code is an address, broken wherever its line ended.
      if (aside?.kind === 'note') blocks.push({ kind: 'prose', text: join(wordsOf(paragraph)), page, aside });
      else blocks.push({ kind: 'lines', text: rows, page, aside });
    } else {
      const parts = [paragraph];
      for (let at = restOf(start, document); at !== null && !taken.has(at); at = restOf(at, document)) {
        taken.add(at);
        parts.push(...paragraphs.slice(at, at + 1));
      }
      blocks.push(...proseOf(parts, join).map((block) => ({ ...block, aside })));
    }
  }
  return gatherScraps(blocks);
}

export const wordsOf = ({ lines }: Paragraph) => lines.map(({ text }) => text.replaceAll('\t', ' '));

/** Scraps that follow one another are one thing, and no prose. */
function gatherScraps(blocks: Block[]): Block[] {
  const gathered: Block[] = [];
  let scraps: Block | undefined;
  for (const block of blocks) {
    const isLoose = block.kind !== 'heading' && !block.continues && isScrap(block);
    if (isLoose && scraps && scraps.page === block.page && scraps.aside === block.aside) {
      Object.assign(scraps, { kind: 'lines', text: `${scraps.text}\n${block.text}` });
    } else {
      gathered.push(block);
      scraps = isLoose ? block : undefined;
    }
  }
  return gathered;
}

/** The index of the paragraph that carries on where this one breaks off. */
function restOf(index: number, { paragraphs, headings, body }: Document): number | null {
  const open = paragraphs[index];
  if (!open?.full || SENTENCE_END.test(open.text) || CAPTION.test(open.text)) return null;
  let interrupted = false;
  for (const [offset, next] of paragraphs.slice(index + 1, index + MAX_INTERRUPTIONS).entries()) {
    if (headings.has(next) || next.page > open.page + 3) return null;
    const isCaption = CAPTION.test(next.text) && !isReference(open, next, paragraphs);
    interrupted ||= next.turned || isCaption;
    const isFragment = next.lines.length === 1 && !next.full && !SENTENCE_END.test(next.text);
    if (sameSize(open, next) && !isCaption && !isTable(next, body) && !(interrupted && isFragment)) {
      const carriesOn =
        LOWERCASE_START.test(next.text) ||
        (!next.indented && (sameSize(open, body) ? body.fonts.has(next.font) : open.text.length > 100));
      return interrupted && carriesOn ? index + 1 + offset : null;
    }
    // Running text is never an interruption, as it would be of a footnote.
    if (next.size > open.size && sameSize(next, body)) return null;
  }
  return null;
}

/** A column may begin with the end of "as shown in Table 4.", which the real captions' type gives away. */
function isReference(open: Paragraph, next: Paragraph, paragraphs: Paragraph[]): boolean {
  const captionSize = () =>
    commonest(
      paragraphs.filter(({ text }) => CAPTION.test(text)),
      ({ size }) => size,
    );
  return (
    / (in|see|of|and|from)$/.test(open.text) && /^\S+ \d+\. /.test(next.text) && captionSize() !== next.size
  );
}

/** A block for each page that the paragraph is on. A word broken between two pages stays on the first. */
function proseOf(parts: Paragraph[], join: Document['join']): Block[] {
  const pages: { page: number; lines: string[] }[] = [];
  for (const part of parts) {
    const [last, lines] = [pages.at(-1), wordsOf(part)];
    if (last?.page === part.page) last.lines.push(...lines);
    else {
      if (last && /\S[-‐\u00AD]$/.test(last.lines.at(-1) ?? '')) {
        const [rest = '', ...others] = lines.shift()?.split(' ') ?? [];
        last.lines.push(rest);
        if (others.length > 0) lines.unshift(others.join(' '));
      }
      pages.push({ page: part.page, lines });
    }
  }
  return pages.flatMap(({ page, lines }, at): Block[] => {
    const text = join(lines);
    const [label, name] = (at === 0 && page <= 2 && RUN_IN_ABSTRACT.exec(text)) || [];
    const prose: Block = { kind: 'prose', text: text.slice(label?.length), page, continues: at > 0 };
    return name ? [{ kind: 'heading', text: name, page }, prose] : [prose];
  });
}
