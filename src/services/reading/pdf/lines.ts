import { commonest, groupBy, spanOf } from './measure.ts';
import type { Run } from './runs.ts';
import { CELL_GAP, spell } from './spell.ts';

/** Its size, font and baseline are those of most of its text. Tabs part the cells of a table's row. */
export interface Line extends Run {
  /** All its words are in one font, as a heading's are. */
  uniform: boolean;
}

const MIN_NUMBERED_LINES = 12;
const MIN_ZIPPED_ROWS = 5;
const MIN_PROSE_LENGTH = 20;

/** The lines of a sheet, in the order in which the file draws them. */
export function linesOf(runs: Run[]): Line[] {
  return unzip(rowsOf(withoutLineNumbers(runs))).map(toLine);
}

/** Manuscripts under review number their lines in the margin. */
function withoutLineNumbers(runs: Run[]): Run[] {
  const prose = runs.filter(({ text }) => text.length > 2 * MIN_PROSE_LENGTH);
  if (prose.length < 3) return runs;
  const { left, right } = spanOf(prose);
  const numbers = runs.filter((run) => /^\d{1,4}$/.test(run.text) && (run.right < left || run.left > right));
  const counting = numbers.filter(({ text }, at) => Number(text) === Number(numbers[at - 1]?.text) + 1);
  if (counting.length < Math.max(MIN_NUMBERED_LINES, prose.length * 0.7)) return runs;
  const unwanted = new Set(numbers);
  return runs.filter((run) => !unwanted.has(run));
}

function rowsOf(runs: Run[]): Run[][] {
  const rows: Run[][] = [];
  let main: Run | undefined;
  for (const run of runs) {
    const row = rows.at(-1);
    if (row && main && continuesRow(row, main, run)) {
      row.push(run);
      if (run.text.length * run.size ** 2 > main.text.length * main.size ** 2) main = run;
    } else {
      rows.push([run]);
      main = run;
    }
  }
  return rows;
}

/** Indices, fractions and a paragraph's large first letter leave the baseline without leaving the line. */
function continuesRow(row: Run[], main: Run, run: Run): boolean {
  const last = row.at(-1) ?? main;
  const drop = Math.abs(run.baseline - main.baseline) / Math.max(run.size, main.size);
  const gap = (run.left - last.right) / main.size;
  const mayGoBack = last.baseline !== main.baseline && run.left > main.left;
  return drop < 0.2 || (drop < 0.9 && gap < CELL_GAP && gap > (mayGoBack ? -12 : -1));
}

/** Some files draw a line of one column, then a line of the next. The gutter is where such rows all part. */
function unzip(rows: Run[][]): Run[][] {
  const sorted = rows.map(inReadingOrder);
  const partings = sorted.flatMap((row) => {
    const cuts = row.flatMap((run, at) => (at > 0 && gapBefore(row, at) > 0.9 ? [{ run, at }] : []));
    const pieces = [0, ...cuts.map(({ at }) => at)].map((from, at) => row.slice(from, cuts[at]?.at));
    const isProse = pieces.every(
      (piece) => piece.map(({ text }) => text).join('').length >= MIN_PROSE_LENGTH,
    );
    return isProse ? cuts.filter(({ at }) => gapBefore(row, at) < 8).map(({ run }) => run.left) : [];
  });
  const gutters = groupBy(partings, Math.round)
    .filter(({ length }) => length >= MIN_ZIPPED_ROWS)
    .map(([edge = 0]) => edge - 2);
  return sorted.flatMap((row) => {
    const parted = gutters.filter((x) => !row.some(({ left, right }) => left < x - 4 && right > x - 4));
    return groupBy(row, ({ left }) => parted.filter((x) => left >= x).length);
  });
}

/** Runs that overlap, such as an accent and its letter, keep the order in which they were drawn. */
function inReadingOrder(row: Run[]): Run[] {
  const jumpsBack = row.some((run, at) => run.baseline === row[at - 1]?.baseline && gapBefore(row, at) < -2);
  return jumpsBack ? row.toSorted((a, b) => a.left - b.left) : row;
}

function gapBefore(row: Run[], at: number): number {
  const [before, run] = [row[at - 1], row[at]];
  return before && run ? (run.left - before.right) / Math.max(before.size, run.size) : 0;
}

function toLine(row: Run[]): Line {
  const words = row.filter(({ text }) => /\p{L}{2}/u.test(text));
  const telling = words.length > 0 ? words : row;
  const baseline = commonest(telling, (run) => run.baseline) ?? 0;
  const onBaseline = row.filter((run) => Math.abs(run.baseline - baseline) < 0.5);
  // Small capitals are made of smaller letters, but belong to the size of the first.
  const lowercase = onBaseline.filter(({ text }) => /[\p{Ll}\p{Lo}]/u.test(text));
  const size =
    commonest(lowercase, (run) => run.size) ?? onBaseline.reduce((most, run) => Math.max(most, run.size), 1);
  const font = commonest(telling, (run) => run.font) ?? '';
  return {
    ...spanOf(row),
    text: spell(row, { baseline, size }),
    baseline,
    size,
    font,
    monospace: words.length > 0 && words.every((run) => run.monospace),
    uniform: words.every((run) => run.font === font),
  };
}
