import { closesFence, type Fence, openingFence } from './fences.ts';
import { withoutMarkup } from './tokens.ts';

/** The characters of a code block's line that a phone shows without wrapping. */
const PHONE_COLUMNS = 32;
/** A list repeats the heading for each row. */
const MAX_HEADING = 500;
const GAP = '  ';
/** Letters that take one column each. */
const EVEN_WIDTH =
  /^[ -_a-~\u00a1-\u02ff\u0370-\u0482\u1d2c-\u1d6a\u2010-\u2027\u2070-\u209c\u2190-\u22ff]*$/;

/** Turns each table into aligned columns if they fit the width, and otherwise into a list. */
export function flattenTables(markdown: string, width = PHONE_COLUMNS): string {
  const lines = markdown.split('\n');
  const result: string[] = [];
  let fence: Fence | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (fence) fence = closesFence(line, fence) ? undefined : fence;
    else fence = openingFence(line);
    if (fence || !startsTable(line, lines[at + 1] ?? '')) {
      result.push(line);
      continue;
    }
    const heading = cellsOf(line);
    const rows: string[][] = [];
    for (at++; lines[at + 1]?.includes('|'); at++) rows.push(cellsOf(lines[at + 1] ?? ''));
    result.push(asColumns(heading, rows, width) ?? asList(heading, rows));
  }
  return result.join('\n');
}

function startsTable(line: string, next: string): boolean {
  if (line.length > MAX_HEADING || !line.includes('|') || !next.includes('|')) return false;
  const rule = cellsOf(next);
  return rule.length === cellsOf(line).length && rule.every((cell) => /^:?-+:?$/.test(cell));
}

function cellsOf(line: string): string[] {
  const cells = `${line.trim().replace(/^\|/, '')}|`.match(/(?:\\.|[^|])*\|/g) ?? [];
  if (cells.at(-1) === '|') cells.pop();
  return cells.map((cell) =>
    cell
      .slice(0, -1)
      .replace(/`[^`]*`/g, (code) => code.replaceAll('\\|', '|'))
      .replace(/(?<!\\)<br ?\/?>/gi, ' ')
      .trim(),
  );
}

function asColumns(heading: string[], rows: string[][], width: number): string | undefined {
  const hasLink = [heading, ...rows].flat().some((cell) => /\]\(|:\/\//.test(cell));
  if (hasLink || rows.some((row) => row.length > heading.length)) return undefined;
  const grid = [heading, ...rows].map((row) => row.map(withoutMarkup));
  const widths = heading.map((_, at) => grid.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const rule = widths.map((length) => '─'.repeat(length));
  if (rule.join(GAP).length > width || !EVEN_WIDTH.test(grid.flat().join(''))) return undefined;

  const isNumeric = heading.map((_, at) => grid.slice(1).every((row) => /^[-−+$]?\d|^$/.test(row[at] ?? '')));
  const pad = (cell: string, at: number) => cell[isNumeric[at] ? 'padStart' : 'padEnd'](widths[at] ?? 0);
  const lines = grid.toSpliced(1, 0, rule).map((row) => row.map(pad).join(GAP).trimEnd());
  return ['```', ...lines, '```'].join('\n');
}

function asList(heading: string[], rows: string[][]): string {
  const bold = (text: string) => (text.includes('**') || !text ? text : `**${text}**`);
  const labelled = (label = '', value = '') => [label, value].filter(Boolean).join(': ');
  if (heading.length <= 2 || rows.length === 0) {
    const items = rows.map(([first = '', ...rest]) => `- ${labelled(bold(first), rest.join(' · '))}`);
    return [bold(heading.filter(Boolean).join(' · ')), ...items, ''].join('\n');
  }
  const entries = rows.map(([first = '', ...rest]) => {
    const items = rest.map((cell, at) => `- ${labelled(heading[at + 1], cell || '–')}`);
    return [bold(labelled(heading[0], first)), ...items, ''].join('\n');
  });
  return entries.join('\n');
}
