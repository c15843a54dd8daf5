import type { Line } from './lines.ts';
import { groupBy } from './measure.ts';
import type { Sheet } from './runs.ts';

/** The share of a page's height, at each end, in which running heads are looked for. */
const MARGIN = 0.2;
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
      .filter((line) => line.size < bodySize * 1.25)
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
    const known = [...repeated, ...numbered].flat().filter(({ line }) => !isBodyText(line, bodySize));
    // Heads that change with the section are known by standing where the others stand.
    const isRunning = pagesOf(known) >= Math.max(2, sheets.length * 0.4);
    for (const { line } of isRunning ? level : known) furniture.add(line);
  }
  for (const { line } of candidates) if (isPageNumber(line)) furniture.add(line);

  return sheets.map((sheet) => {
    const below = sheet.items.filter((line) => furniture.has(line) && line.baseline > sheet.height / 2);
    // A publisher's stamp on the first page sits below where the page proper ends.
    const end = Math.min(...below.filter(isPageNumber).map(({ baseline }) => baseline + 2));
    return { ...sheet, items: sheet.items.filter((line) => !furniture.has(line) && line.baseline <= end) };
  });
}

const pagesOf = (candidates: Candidate[]) => new Set(candidates.map(({ sheet }) => sheet.page)).size;

const isPageNumber = ({ text }: Line) => PAGE_NUMBER.test(text);

/** "Chapter 2" heads a page just as "Chapter 1" did, and so may a sentence that a form repeats. */
const isBodyText = ({ size, text }: Line, bodySize: number) =>
  (size > bodySize * 1.1 && !/^\d+$/.test(text)) ||
  (size >= bodySize && /\p{Ll}{3} .*\p{Ll}{3}[.?!]$/u.test(text));

/** The outermost rows, as far as the last clear gap that parts them from the rest of the page. */
function atEdge({ items, height }: Sheet<Line>, edge: 'top' | 'bottom'): Line[] {
  const depthOf = ({ baseline }: Line) => (edge === 'top' ? baseline : height - baseline);
  const inward = items.toSorted((a, b) => depthOf(a) - depthOf(b));
  let rows = 0;
  let count = 0;
  for (const [at, line] of inward.entries()) {
    const next = inward[at + 1];
    if (depthOf(line) > height * MARGIN || rows === MAX_ROWS) break;
    const gap = next ? (depthOf(next) - depthOf(line)) / line.size : Infinity;
    if (gap > 0.5) rows++;
    if (gap > 1.5) count = at + 1;
  }
  return inward.slice(0, count);
}
