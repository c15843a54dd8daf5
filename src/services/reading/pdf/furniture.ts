import type { Line } from './lines.ts';
import { groupBy, median } from './measure.ts';
import type { Sheet } from './runs.ts';

/** The share of a page's height, at each end, in which running heads are looked for. */
const MARGIN = 0.2;
/** Running text hardly ever comes this near to the edge. */
const OUTER_MARGIN = 0.085;
const MAX_ROWS = 3;
const PAGE_NUMBER =
  /^[-–—\s]*([Pp](age|\.)? ?)?(\d{1,5}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))( ?(\/|of) ?\d{1,5})?[-–—\s]*$/;

interface Candidate {
  line: Line;
  sheet: Sheet<Line>;
}

/** Removes running heads, footers and page numbers: what stands apart at a page's edge and comes back. */
export function withoutFurniture(sheets: Sheet<Line>[], bodySize: number): Sheet<Line>[] {
  const candidates = sheets.flatMap((sheet) =>
    [...atEdge(sheet, 'top'), ...atEdge(sheet, 'bottom')]
      .filter((line) => line.size < bodySize * 1.35)
      .map((line) => ({ line, sheet })),
  );
  const furniture = new Set<Line>();
  for (const level of groupBy(candidates, ({ line }) => Math.round(line.baseline / 2))) {
    const repeated = groupBy(level, ({ line }) => line.text.replace(/[\d\s]/g, '')).filter(
      (same) => pagesOf(same) >= (sheets.length > 8 ? 3 : 2),
    );
    const numbered = [/^\d+/, /\d+$/].flatMap((number) =>
      groupBy(
        level.filter(({ line }) => number.test(line.text)),
        ({ line, sheet }) => Number(number.exec(line.text)?.[0]) - sheet.page,
      ).filter((counting) => pagesOf(counting) >= 3),
    );
    const known = [...repeated, ...numbered].flat().filter((candidate) => !isBodyText(candidate, bodySize));
    // Heads that change with the section are known by standing where the others stand.
    const isRunning = pagesOf(known) >= Math.max(2, sheets.length * 0.4);
    for (const { line } of isRunning ? level : known) furniture.add(line);
  }
  const numbers = candidates.filter(({ line }) => PAGE_NUMBER.test(line.text));
  // A publisher's stamp on the first page sits below where the page proper ends.
  const foot = numbers.find(
    ({ line, sheet }) => sheet.page === 1 && furniture.has(line) && line.baseline > sheet.height / 2,
  );
  const stamp = foot?.sheet.items.filter(({ baseline }) => baseline > foot.line.baseline) ?? [];
  for (const line of [...numbers.map(({ line }) => line), ...stamp]) furniture.add(line);
  return sheets.map((sheet) => ({ ...sheet, items: sheet.items.filter((line) => !furniture.has(line)) }));
}

const pagesOf = (candidates: Candidate[]) => new Set(candidates.map(({ sheet }) => sheet.page)).size;

/** "Chapter 2" heads a page just as "Chapter 1" did, and so may a sentence that a form repeats. */
function isBodyText({ line: { size, text, baseline }, sheet }: Candidate, bodySize: number): boolean {
  if (Math.min(baseline, sheet.height - baseline) < sheet.height * OUTER_MARGIN) return false;
  return (
    /\p{L}/u.test(text) && (size > bodySize * 1.1 || (size >= bodySize && /\p{Ll}{3} .*[.?!]$/u.test(text)))
  );
}

/** The outermost rows, as far as the last clear gap that parts them from the rest of the page. */
function atEdge({ items, height }: Sheet<Line>, edge: 'top' | 'bottom'): Line[] {
  const depthOf = ({ baseline }: Line) => (edge === 'top' ? baseline : height - baseline);
  const inward = items.toSorted((a, b) => depthOf(a) - depthOf(b));
  const rowEnds = inward.flatMap((line, at) => {
    const next = inward[at + 1];
    const gap = next ? depthOf(next) - depthOf(line) : Infinity;
    return gap > line.size / 2 ? [{ line, gap, count: at + 1 }] : [];
  });
  // The rows of an airy table, or of a double-spaced text, all stand as far apart.
  const usualGap = rowEnds.length > 8 ? median(rowEnds.map(({ gap }) => gap)) : 0;
  const last = rowEnds
    .slice(0, MAX_ROWS)
    .findLast(
      ({ line, gap }) => depthOf(line) < height * MARGIN && gap > Math.max(line.size * 1.5, usualGap * 1.1),
    );
  return inward.slice(0, last?.count ?? 0);
}
