import type { types } from '@slack/bolt';
import type { MarkedToken, Tokens } from 'marked';
import { known, readMarkdown } from '../../markdown/tokens.ts';
import { inlineRuns, joinRuns, type Run, textRun } from './inline.ts';

const MAX_INDENT = 6;
const RULE = '───';

interface Section {
  type: 'rich_text_section' | 'rich_text_quote';
  elements: Run[];
}
interface Code {
  type: 'rich_text_preformatted';
  elements: Run[];
}
interface List {
  type: 'rich_text_list';
  style: 'bullet' | 'ordered';
  indent: number;
  /** How many numbers to skip. */
  offset?: number;
  elements: { type: 'rich_text_section'; elements: Run[] }[];
}
export type Element = (Section | Code | List) & { border?: 1 };

export const section = (runs: Run[]): Element => ({ type: 'rich_text_section', elements: joinRuns(runs) });

/** Markdown as rich text. Unlike mrkdwn, that can show any character literally. */
export function readElements(markdown: string): Element[] {
  return elementsOf(readMarkdown(markdown), 0);
}

/** No block where there is nothing to show. */
export function richText(elements: Element[]): types.RichTextBlock[] {
  const shown = elements.filter((element) => element.elements.length > 0);
  return shown.length > 0 ? [{ type: 'rich_text', elements: shown }] : [];
}

/** The words of rich text, without its styles. */
export function wordsOf(elements: Element[], read = (run: Run) => run.text ?? ''): string {
  const line = (runs: Run[]) => runs.map(read).join('').trim();
  const lines = elements.flatMap((element) => {
    if (element.type !== 'rich_text_list') return line(element.elements);
    const { style, offset = 0 } = element;
    return element.elements.map(
      (item, at) => `${style === 'bullet' ? '•' : `${offset + at + 1}.`} ${line(item.elements)}`,
    );
  });
  return lines.filter(Boolean).join('\n');
}

/** Puts an element on the next line, or with a `gap` of two line breaks, puts text after a blank line. */
export function addElement(elements: Element[], element: Element, gap: string): void {
  const last = elements.at(-1);
  if (element.type !== 'rich_text_section' || !last) elements.push(element);
  else if (last.type === element.type) {
    last.elements = joinRuns([...last.elements, textRun(gap), ...element.elements]);
  } else {
    // Slack leaves room around code, but none below a list or a quotation.
    const room = last.type === 'rich_text_preformatted' ? '' : gap.slice(1);
    elements.push(section([textRun(room), ...element.elements]));
  }
}

function elementsOf(tokens: MarkedToken[], indent: number): Element[] {
  const elements: Element[] = [];
  let gap = '\n';
  for (const token of tokens) {
    if (token.type === 'space') gap = '\n\n';
    for (const element of blockOf(token, indent).filter((shown) => shown.elements.length > 0)) {
      addElement(elements, element, gap);
      gap = token.raw.endsWith('\n\n') ? '\n\n' : '\n';
    }
  }
  return elements;
}

function blockOf(token: MarkedToken, indent: number): Element[] {
  switch (token.type) {
    case 'space':
    case 'checkbox':
      return [];
    case 'paragraph':
      return [section(inlineRuns(known(token.tokens)))];
    case 'heading':
      return [section(inlineRuns(known(token.tokens), { bold: true }))];
    case 'hr':
      return [section([textRun(RULE)])];
    case 'code':
      return [{ type: 'rich_text_preformatted', elements: joinRuns([textRun(token.text)]) }];
    case 'blockquote':
      return elementsOf(known(token.tokens), indent).map((inner) =>
        inner.type === 'rich_text_section' || inner.type === 'rich_text_quote'
          ? { ...inner, type: 'rich_text_quote' }
          : { ...inner, border: 1 },
      );
    case 'list':
      return listOf(token, indent);
    default:
      return [section(inlineRuns([token]))];
  }
}

/** Slack's lists hold only text, so whatever else an item has ends the list, and another goes on counting. */
function listOf({ items, ordered, start }: Tokens.List, indent: number): Element[] {
  const elements: Element[] = [];
  let list: List | undefined;
  for (const [at, item] of items.entries()) {
    const offset = ordered ? Math.max(0, Number(start) - 1 + at) : 0;
    if (!list || elements.at(-1) !== list) {
      const shape = { style: ordered ? 'ordered' : 'bullet', indent: Math.min(indent, MAX_INDENT) } as const;
      list = { type: 'rich_text_list', ...shape, ...(offset > 0 && { offset }), elements: [] };
      elements.push(list);
    }
    const inner = elementsOf(known(item.tokens), indent + 1);
    const runs = inner[0]?.type === 'rich_text_section' ? inner[0].elements : [];
    const box = item.task && !/^\[.\]/.test(runs[0]?.text ?? '') ? (item.checked ? '☑ ' : '☐ ') : '';
    const line = joinRuns([textRun(box), ...runs]);
    list.elements.push({ type: 'rich_text_section', elements: line.length > 0 ? line : [textRun(' ')] });
    elements.push(...inner.slice(runs.length > 0 ? 1 : 0));
  }
  return elements;
}
