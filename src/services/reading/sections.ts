import { oneLine, shorten } from '../../core/text.ts';
import type { Aside, Block } from './blocks.ts';

const MAX_SECTION_LENGTH = 150;
const FLOAT = /\b(fig|tab|alg|lis|abb)\p{L}*\.?\s*((?:[A-Z]\.?)?\d+(?:\.\d+)*|[IVX]+\b)/giu;
const NOTE_MARK = /\[(\w{1,3})\]|\^(\d{1,3})|([∗*†‡])/g;

interface Place {
  page: number;
  section: string | null;
}

/** One label for "Fig. 3", "Figure 3" and "FIGURE 3". */
export const floatsNamedIn = (text: string) =>
  [...text.matchAll(FLOAT)].map(([, kind, number]) => `${kind} ${number}`.toLowerCase());

const marksIn = (text: string) =>
  [...text.matchAll(NOTE_MARK)].map(([mark, bracketed, raised]) => bracketed ?? raised ?? mark);

/**
 * The section of each block: the nearest heading above it. Notes, figures and tables are printed wherever
 * there was room, even among the references, so they go with the section that points to them.
 */
export function sectionsOf(blocks: readonly Block[]): (string | null)[] {
  let section: string | null = null;
  const placed = blocks.map((block) => {
    if (block.kind === 'heading') section = shorten(oneLine(block.text), MAX_SECTION_LENGTH);
    return { block, page: block.page ?? 0, section };
  });

  const pointers = new Map<string, Place[]>(
    blocks.flatMap(({ aside }) => (aside ? [[aside.label, []]] : [])),
  );
  for (const place of pointers.size > 0 ? placed : []) {
    const { text, aside } = place.block;
    if (aside) continue;
    for (const label of [...floatsNamedIn(text), ...marksIn(text)]) pointers.get(label)?.push(place);
  }
  return placed.map((place) => {
    const { aside } = place.block;
    return (aside ? homeOf(aside, place, pointers.get(aside.label) ?? []) : place).section;
  });
}

function homeOf({ kind }: Aside, printed: Place, pointers: Place[]): Place {
  const distance = ({ page }: Place) => Math.abs(page - printed.page);
  // A float is printed no sooner than a page ahead of its mention. An abstract holds nothing but itself.
  const candidates = pointers.filter(
    ({ page, section }) =>
      (kind === 'note' ? page === printed.page : page <= printed.page + 1) &&
      !/^abstract/i.test(section ?? ''),
  );
  if (candidates.some(({ section }) => section === printed.section)) return printed;
  return candidates.toSorted((a, b) => distance(a) - distance(b))[0] ?? printed;
}
