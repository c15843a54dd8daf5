import type { Line } from './lines.ts';
import { commonest, sameSize } from './measure.ts';
import type { Sheet } from './runs.ts';

/** The type of the running text, against which headings, notes and code stand out. */
export interface Body extends Pick<Line, 'size' | 'monospace'> {
  /** More than one if the file was put together from several. */
  fonts: Set<string | undefined>;
  /** From one baseline to the next, in ems. */
  leading: number;
}

export function bodyOf(sheets: Sheet<Line>[]): Body {
  const lines = sheets.flatMap(({ items }) => items);
  // References and tables can outweigh the text in a short paper, but they come later and have cells.
  const early = lines.slice(0, Math.max(200, lines.length * 0.6)).filter(({ text }) => !text.includes('\t'));
  const size = commonest(early, (line) => line.size) ?? 10;
  const running = lines.filter((line) => sameSize(line, { size }));
  const drops = running
    .map(({ text, baseline }, at) => ({ text, ems: ((running[at + 1]?.baseline ?? 0) - baseline) / size }))
    .filter(({ text, ems }) => ems > 0.9 && ems < 3 && /[\p{L},-]$/u.test(text));
  const fullPages = sheets
    .map(({ items }) => items.filter((line) => sameSize(line, { size }) && line.text.length > 30))
    .filter(({ length }) => length >= 15);
  return {
    size,
    fonts: new Set([running, ...fullPages].map((lines) => commonest(lines, (line) => line.font))),
    monospace: commonest(running, (line) => line.monospace) ?? false,
    leading: commonest(drops, ({ ems }) => Math.round(ems * 20) / 20) ?? 1.2,
  };
}

export const isLarger = ({ size }: { size: number }, body: Body) => size > body.size * 1.06;

/** No word of it is in the font of the running text. */
export const isSetApart = (line: Line, body: Body) => !line.fonts.some((font) => body.fonts.has(font));

/** A row of a table, or a line of code. A gap after a number or a bullet does not make a row. */
export function isLaidOut(line: Line, body: Body): boolean {
  const rest = line.text.replace(/^(\S{1,2}|[^\s\p{Ll}]{0,3}\d\S{0,8}|\(?\w+[.)])\t/u, '');
  return rest.includes('\t') || (line.monospace && !body.monospace);
}
