import { type Body, isLaidOut, isSetApart } from './body.ts';
import type { Line } from './lines.ts';
import { overlap, sameSize } from './measure.ts';
import type { Sheet } from './runs.ts';

/** Lines of one column of one page that belong together. Its type is that of its first line. */
export interface Paragraph extends Pick<Line, 'size' | 'font'> {
  lines: Line[];
  page: number;
  /** Its lines as they are, for telling what it is. */
  text: string;
  /** Its last line reaches the margin. */
  full: boolean;
  indented: boolean;
  /** It stands in another column or on another page than the one before it. */
  turned: boolean;
}

export const SENTENCE_END = /[.!?:。！？]["'”’)\]]*(\[[\d, –]+\])?$/;
export const LOWERCASE_START = /^\p{Ll}/u;
const BULLET = /^[•◦▪■●‣∙]/;
const NOTE = /^\[\d+\]\s?(\p{Lu}|http)|^[∗†‡§]/u;
const NUMBERED = /^(\(?(\d{1,2}|[a-z]|[ivx]+)[.)]|[-–*]|\[\d+\])\s/;
const SUBSECTION = /^(\d+|[A-Z])\.\d[\d.]*\s/;
/** How many lines to each side show where the margin is. */
const REACH = 5;
const MAX_SCRAP_LENGTH = 40;

export function paragraphsOf({ items: lines, page }: Sheet<Line>, body: Body): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const [at, line] of lines.entries()) {
    const [open, above, below] = [paragraphs.at(-1), lines[at - 1], lines[at + 1]];
    const full = isFull(line, below, lines.slice(Math.max(0, at - REACH), at + REACH + 1));
    if (open && above && !startsParagraph(open, above, line, body)) {
      open.lines.push(line);
      open.text += ` ${line.text}`;
      open.full = full;
    } else {
      const turned = !above || line.baseline < above.baseline - 2 * line.size;
      const indented = line.left - (below ?? line).left > 0.6 * line.size;
      const { size, font, text } = line;
      paragraphs.push({ lines: [line], page, size, font, text, full, indented, turned });
    }
  }
  return paragraphs;
}

export const isTable = ({ lines }: Paragraph, body: Body) =>
  lines.filter((line) => isLaidOut(line, body)).length > lines.length / 2;

/** A label in a figure, a cell, or a piece of a formula. */
export const isScrap = ({ text }: { text: string }) =>
  text.length < MAX_SCRAP_LENGTH && !SENTENCE_END.test(text);

/** Whether the next word would not have fitted, which holds for ragged text as for justified. */
function isFull(line: Line, below: Line | undefined, near: Line[]): boolean {
  if (/\p{L}[-‐\u00AD]$/u.test(line.text)) return true;
  const ends = near
    .filter((other) => sameSize(other, line) && overlap(other, line) > 0)
    .map(({ right }) => right);
  // The longest line may overrun the column, or span two.
  const [longest = 0, second = 0] = ends.sort((a, b) => b - a);
  const room = ((ends.length > 3 ? second : longest) - line.right) / line.size;
  const nextWord = Math.min(below?.text.split(' ', 1)[0]?.length ?? 6, 12);
  return room < 1.5 + 0.55 * nextWord && line.right - line.left > 8 * line.size;
}

function startsParagraph(open: Paragraph, above: Line, line: Line, body: Body): boolean {
  const drop = (line.baseline - above.baseline) / line.size;
  if (drop < -0.5 || (open.full && overlap(above, line) <= 0)) return true;
  const isDisplay = above.size > body.size * 1.15;
  const ended = SENTENCE_END.test(above.text);
  const runsOn = open.full && !ended;
  const leavesHeading = open.lines.every((line) => isSetApart(line, body)) && open.font !== line.font;
  // A line that opens in small capitals is measured by them.
  const goesOn =
    LOWERCASE_START.test(line.text) || (/\p{Lu}-$/u.test(above.text) && /^\p{Lu}{2}/u.test(line.text));
  const inFullFlow = runsOn && goesOn && !leavesHeading && !isDisplay;
  if (!sameSize(above, line) && !(inFullFlow && above.fonts.includes(line.font))) return true;
  if (isLaidOut(above, body) && isLaidOut(line, body)) return drop > 2.5 || line.marked;

  const [first, second] = open.lines;
  const leading = first && second ? (second.baseline - first.baseline) / line.size : body.leading;

  // Tall formulas push lines apart, so it takes a wider gap to end a sentence midway.
  if (drop > leading + (isDisplay || inFullFlow ? 0.6 : 0.2)) return true;
  if (BULLET.test(line.text) || (NOTE.test(line.text) && (!runsOn || line.size < body.size))) return true;
  if (isSetApart(line, body) && SUBSECTION.test(line.text)) return true;
  if (isDisplay || runsOn) return false;

  if (open.full) {
    // The second line sets a paragraph's margin, whether its first is indented or hangs.
    const shift = (line.left - above.left) / line.size;
    return (second ? Math.abs(shift) > 0.6 : shift < -3) || NUMBERED.test(line.text);
  }
  if (ended || leavesHeading || isLaidOut(line, body) || isLaidOut(above, body)) return true;
  return !LOWERCASE_START.test(line.text) && !areCentred(above, line);
}

const areCentred = (a: Line, b: Line) =>
  Math.abs(a.left - b.left) > 1 && Math.abs(a.left + a.right - b.left - b.right) < a.size;
