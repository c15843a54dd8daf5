import type { Line } from './lines.ts';
import { commonest, overlap, sameSize, spanOf } from './measure.ts';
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

/** The type of the running text. */
export interface Body extends Pick<Line, 'size' | 'font' | 'monospace'> {
  /** From one baseline to the next, in ems. */
  leading: number;
}

export const SENTENCE_END = /[.!?:。！？]["'”’)\]]*(\[[\d,]+\])?$/;
const ITEM = /^([•◦▪■●‣∙]|\[\d+\]\s?\p{Lu}|\[\d+\]\s?https?:)/u;
const NUMBERED = /^(\(?(\d{1,2}|[a-z]|[ivx]+)[.)]|[-–*∗†‡]|\[\d+\])\s/;
/** How many lines to each side show where the margins are. */
const REACH = 5;

export function bodyOf(sheets: Sheet<Line>[]): Body {
  const lines = sheets.flatMap(({ items }) => items);
  // References and tables can outweigh the text in a short paper, but they come later and have cells.
  const early = lines.slice(0, Math.max(200, lines.length * 0.6)).filter(({ text }) => !text.includes('\t'));
  const size = commonest(early, (line) => line.size) ?? 10;
  const running = lines.filter((line) => sameSize(line, { size }));
  const drops = running
    .map(({ text, baseline }, at) => ({ text, ems: ((running[at + 1]?.baseline ?? 0) - baseline) / size }))
    .filter(({ text, ems }) => ems > 0.9 && ems < 3 && !SENTENCE_END.test(text));
  return {
    size,
    font: commonest(running, (line) => line.font) ?? '',
    monospace: commonest(running, (line) => line.monospace) ?? false,
    leading: commonest(drops, ({ ems }) => Math.round(ems * 20) / 20) ?? 1.2,
  };
}

export function paragraphsOf({ items: lines, page }: Sheet<Line>, body: Body): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const [at, line] of lines.entries()) {
    const near = lines.slice(Math.max(0, at - REACH), at + REACH + 1);
    const margins = spanOf(near.filter((other) => sameSize(other, line) && sharesColumn(other, line, near)));
    const room = (margins.right - line.right) / line.size;
    const full = room < 1.5 + 0.55 * wordLength(lines[at + 1]) && line.right - line.left > 8 * line.size;
    const [open, above] = [paragraphs.at(-1), lines[at - 1]];
    const turned = !above || line.baseline < above.baseline - 2 * line.size;

    if (open && above && !startsParagraph(open, above, line, body)) {
      open.lines.push(line);
      open.text += ` ${line.text}`;
      open.full = full;
    } else {
      const indented = line.left - (lines[at + 1] ?? line).left > 0.6 * line.size;
      const { size, font, text } = line;
      paragraphs.push({ lines: [line], page, size, font, text, full, indented, turned });
    }
  }
  return paragraphs;
}

const wordLength = (line?: Line) => Math.min(line?.text.split(' ', 1)[0]?.length ?? 6, 12);

/** Not a line of the next column, nor one that spans both. */
function sharesColumn(other: Line, line: Line, near: Line[]): boolean {
  if (other === line) return true;
  const alike = near.filter(({ right }) => right > other.right - 3 * other.size);
  return (
    overlap(other, line) > 0 && (other.right <= line.right || alike.length > 1 || near.length <= REACH + 1)
  );
}

function startsParagraph(open: Paragraph, above: Line, line: Line, body: Body): boolean {
  const drop = (line.baseline - above.baseline) / line.size;
  if (!sameSize(above, line) || drop < -0.5) return true;
  const isLarge = line.size > body.size * 1.15;
  const isRow = (line: Line) => isLaidOut(line, body);
  if (isRow(above) && isRow(line)) return drop > 2.5;
  if (overlap(above, line) <= 0 && open.full) return true;

  const ended = SENTENCE_END.test(above.text);
  const runsOn = open.full && !ended;
  const [first, second] = open.lines;
  const leading = first && second ? (second.baseline - first.baseline) / line.size : body.leading;
  // Tall formulas push lines apart, so a sentence in full flow takes a wider gap to end it.
  if (drop > leading + (isLarge || (runsOn && /^\p{Ll}/u.test(line.text)) ? 0.6 : 0.2)) return true;
  if (ITEM.test(line.text) && !(runsOn && line.text.startsWith('[') && line.size >= body.size)) return true;
  if (isLarge) return /^\d+\.\d/.test(line.text);
  if (runsOn) return false;

  const changesFont = above.uniform && above.font !== line.font;
  if (!open.full)
    return ended || changesFont || isRow(line) || (!/^\p{Ll}/u.test(line.text) && !isCentred(above, line));
  const isShifted = Math.abs(line.left - above.left) > 0.6 * line.size;
  return (
    (isShifted && (second !== undefined || line.left < above.left - 3 * line.size)) ||
    NUMBERED.test(line.text)
  );
}

const isCentred = (a: Line, b: Line) =>
  Math.abs(a.left - b.left) > 1 && Math.abs(a.left + a.right - b.left - b.right) < a.size && b.uniform;

/** A row of a table, or a line of code. A gap after a number or a bullet does not make a row. */
export function isLaidOut(line: Line, body: Body): boolean {
  const rest = line.text.replace(/^(\S{1,2}|[^\s\p{Ll}]{0,3}\d\S{0,8}|\(?\w+[.)])\t/u, '');
  return rest.includes('\t') || (line.monospace && !body.monospace);
}
