import { closesFence, type Fence, openingFence } from './fences.ts';

const CODE_INDENT = 4;
const ITEM = /^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+/;
const HEADING = /^ {0,3}#{1,6} /;

export interface IndentedCode {
  raw: string;
  /** The column at which the text of its list item starts, or 0. */
  margin: number;
}

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? '';
const columns = (text: string) =>
  [...text].reduce((at, sign) => (sign === '\t' ? at + CODE_INDENT - (at % CODE_INDENT) : at + 1), 0);

/** The blocks of indented code, by where they start. A list item's own indent does not count. */
export function findIndentedCode(text: string): Map<number, IndentedCode> {
  const blocks = new Map<number, IndentedCode>();
  let items: { marker: number; margin: number }[] = [];
  let fence: Fence | undefined;
  let start: number | undefined;
  let inParagraph = false;
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (fence || !line.trim()) {
      if (fence && closesFence(line, fence)) fence = undefined;
      inParagraph = false;
      continue;
    }
    const indent = columns(indentOf(line));
    const [item] = ITEM.exec(line) ?? [];
    const isHeading = HEADING.test(line);
    // Writers indent loosely, so anything to the right of a marker belongs to its item.
    if (item || isHeading || !inParagraph) items = items.filter(({ marker }) => marker < indent);
    const margin = items.at(-1)?.margin ?? 0;
    const isCode = !inParagraph && indent >= margin + CODE_INDENT;
    if (isCode && (start !== undefined || !openingFence(line))) {
      start ??= index;
      blocks.set(start, { raw: text.slice(start, index + line.trimEnd().length), margin });
      continue;
    }
    start = undefined;
    fence = openingFence(line);
    inParagraph = !isHeading;
    if (item) items.push({ marker: indent, margin: columns(item) });
  }
  return blocks;
}

export function asFenced({ raw, margin }: IndentedCode): string {
  const lines = raw.split('\n').map((line) => {
    const indent = indentOf(line);
    const code = line.slice(indent.length);
    // Backticks keep their indent, so that they cannot close the fence.
    const dropped = code.startsWith('```') ? 0 : CODE_INDENT;
    return ' '.repeat(Math.max(0, columns(indent) - dropped)) + code;
  });
  const fence = `${' '.repeat(margin)}\`\`\``;
  return [fence, ...lines, fence].join('\n');
}
