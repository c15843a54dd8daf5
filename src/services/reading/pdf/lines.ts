import { commonest, groupBy, spanOf } from './measure.ts';
import type { Run } from './runs.ts';
import { CELL_GAP, spell } from './spell.ts';

/** Its font is that of most of its words. Tabs part the cells of a table's row. */
export interface Line extends Run {
  /** Those of its words. */
  fonts: string[];
  /** It opens with a small raised sign, as a footnote does. */
  marked: boolean;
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
  const proseSize = commonest(prose, ({ size }) => size);
  if (!proseSize) return runs;
  const { left, right } = spanOf(prose);
  const numbers = runs.filter(
    (run) => /^\d{1,4}$/.test(run.text) && (run.right < left - 4 || run.left > right + 4),
  );
  const counting = numbers.filter(({ text }, at) => Number(text) === Number(numbers[at - 1]?.text) + 1);
  // In the size of the text they could number a list, unless there is one for nearly every line.
  const areTiny = counting.length >= 2 && counting.every(({ size }) => size < proseSize * 0.8);
  if (!areTiny && counting.length < Math.max(MIN_NUMBERED_LINES, prose.length * 0.7)) return runs;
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

function toLine(drawn: Run[]): Line {
  const row = withoutDropCap(drawn);
  const words = row.filter(({ text }) => /\p{L}{2}/u.test(text));
  const lettered = row.filter(({ text }) => /\p{L}/u.test(text));
  // Small capitals, indices and addresses are smaller than their line, and a symbol may be larger.
  const measured = lettered.length > 0 ? lettered : row;
  const size = measured.reduce((most, run) => Math.max(most, run.size), 1);
  const baseline = measured.find((run) => run.size > size * 0.85)?.baseline ?? 0;
  const telling = words.length > 0 ? words : row;
  return {
    ...spanOf(row),
    text: spell(row, { baseline, size }),
    baseline,
    size,
    font: commonest(telling, (run) => run.font) ?? '',
    fonts: [...new Set(telling.map((run) => run.font))],
    marked: row.slice(0, 1).some((run) => run.size < size * 0.9 && baseline - run.baseline > size * 0.12),
    monospace: words.length > 0 && words.every((run) => run.monospace),
  };
}

/** A paragraph's large first letter belongs to its first word. */
function withoutDropCap(row: Run[]): Run[] {
  const [first, next] = row;
  if (!first || !next || first.text.length > 2 || first.size < next.size * 1.8) return row;
  return [{ ...next, text: first.text + next.text, left: first.left }, ...row.slice(2)];
}
