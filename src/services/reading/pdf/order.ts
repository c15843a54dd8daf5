import type { Line } from './lines.ts';
import { groupBy, overlap, sameSize, spanOf } from './measure.ts';

/** Lines that stand directly under one another. */
interface Stack {
  lines: Line[];
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** More than this is a map or a plot, whose labels have no order to find. */
const MAX_STACKS = 400;
const MAX_LINES = 3000;

/**
 * Most files draw their text in the order in which it is read, and for tables and formulas there is no
 * better guide. So that order stands, except where the layout contradicts it.
 */
export function inColumnOrder(lines: Line[]): Line[] {
  const stacks = lines.length > MAX_LINES ? [] : stacksOf(lines);
  if (stacks.length === 0 || stacks.length > MAX_STACKS) return lines;

  const columns = stacks.filter(isColumn);
  const rightOf = (stack: Stack) =>
    columns.includes(stack) ? columns.filter((other) => isLeftOf(stack, other)) : [];
  const waitsFor = new Map(stacks.map((stack) => [stack, new Set(stacks.filter((s) => isAbove(s, stack)))]));
  for (const column of columns) for (const next of rightOf(column)) waitsFor.get(next)?.add(column);

  // A file that has begun on one column before finishing the last is no guide to what comes next.
  const drawnAt = (line?: Line) => (line ? lines.indexOf(line) : 0);
  const isJumbled = columns.some((column) =>
    rightOf(column).some((next) => drawnAt(next.lines[0]) < drawnAt(column.lines.at(-1))),
  );

  const ordered: Line[] = [];
  let gutter = Infinity;
  while (waitsFor.size > 0) {
    const ready = [...waitsFor].filter(([, earlier]) => earlier.size === 0).map(([stack]) => stack);
    const inColumn = isJumbled ? ready.find(({ right }) => right <= gutter) : undefined;
    const next = inColumn ?? ready[0] ?? [...waitsFor.keys()][0];
    if (!next) break;
    gutter = Math.min(inColumn ? gutter : Infinity, ...rightOf(next).map(({ left }) => left));
    ordered.push(...next.lines);
    waitsFor.delete(next);
    for (const earlier of waitsFor.values()) earlier.delete(next);
  }
  return ordered;
}

function stacksOf(lines: Line[]): Stack[] {
  const stacks: Line[][] = [];
  for (const line of lines) {
    const stack = stacks.findLast((stack) => standsUnder(line, stack.at(-1)));
    if (stack) stack.push(line);
    else stacks.push([line]);
  }
  return stacks.map((lines) => ({
    ...spanOf(lines),
    lines,
    top: lines[0]?.baseline ?? 0,
    bottom: lines.at(-1)?.baseline ?? 0,
  }));
}

function standsUnder(line: Line, above?: Line): boolean {
  if (!above || !sameSize(line, above) || overlap(line, above) <= 0) return false;
  const drop = (line.baseline - above.baseline) / line.size;
  return drop > 0.5 && drop < 1.7;
}

/** Several lines of prose on one left margin: not a centred address, nor the cells of a table. */
function isColumn({ lines }: Stack): boolean {
  const prose = lines.filter(
    ({ left, right, size, text }) => right - left > 10 * size && !text.includes('\t'),
  );
  return groupBy(prose, ({ left }) => Math.round(left)).some(({ length }) => length >= 3);
}

/** A line that overruns its column by a little is not over the next one. */
function isAbove(a: Stack, b: Stack): boolean {
  const narrower = Math.min(a.right - a.left, b.right - b.left);
  return a.top < b.top - 5 && overlap(a, b) > narrower * 0.25;
}

const isLeftOf = (a: Stack, b: Stack) => a.right <= b.left && a.top <= b.bottom && b.top <= a.bottom;
