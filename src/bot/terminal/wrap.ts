import { stripVTControlCharacters } from 'node:util';
import wrapAnsi from 'wrap-ansi';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a quotation's bar is painted
const MARGIN = /^(?:\x1b\[2m│ \x1b\[22m|│ | )*(?<mark>• |\d+\. )?/;

/** Wraps at spaces. A quotation keeps its bar on every row, and a list's entry its indent. */
export function wrapLines(text: string, columns: number): string {
  return text.replace(/.+/g, (line) => {
    const { 0: margin = '', groups } = MARGIN.exec(line) ?? {};
    const mark = groups?.mark ?? '';
    const hanging = margin.slice(0, margin.length - mark.length) + ' '.repeat(mark.length);
    const room = Math.max(10, columns - stripVTControlCharacters(margin).length);
    return (
      margin + wrapAnsi(line.slice(margin.length), room, { hard: true }).replaceAll('\n', `\n${hanging}`)
    );
  });
}
