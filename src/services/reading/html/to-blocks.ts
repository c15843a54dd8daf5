import { oneLine } from '../../../core/text.ts';
import type { Block } from '../blocks.ts';
import { all, isElement, tagOf, textOf } from './dom.ts';

const BLOCK_TAGS = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
  header hr li main nav ol p section summary table tbody td tfoot th thead tr ul`.split(/\s+/),
);
const SILENT_TAGS = new Set(
  'script style template svg canvas iframe object video audio button select textarea title rt rp'.split(' '),
);
const LONG_CELL = 600;

export interface HtmlBlock extends Block {
  /** The share of its characters that are inside links. */
  linked: number;
  tag: string;
}

/** The text of an element as a reader sees it: a block for each paragraph, item, heading, listing and table. */
export function toBlocks(root: Element): HtmlBlock[] {
  const blocks: HtmlBlock[] = [];
  let run = '';
  let linkedLength = 0;
  let marker = '';

  function flush(tag: string) {
    const linked = linkedLength / (run.replace(/\s/g, '').length || 1);
    for (const paragraph of run.split(/\n\s*\n/)) {
      const text = paragraph.split('\n').map(oneLine).filter(Boolean).join('\n');
      if (!text) continue;
      blocks.push({ kind: 'prose', text: marker + text, linked, tag });
      marker = '';
    }
    run = '';
    linkedLength = 0;
  }

  function walk(node: Node, parentTag: string, inLink: boolean): void {
    if (node.nodeType === 3) {
      const text = node.textContent ?? '';
      run += text.replace(/\s+/g, ' ');
      if (inLink) linkedLength += text.replace(/\s/g, '').length;
    }
    if (!isElement(node)) return;
    const tag = tagOf(node);
    if (SILENT_TAGS.has(tag)) return;
    if (tag === 'br') run += '\n';
    if (tag === 'sup' && isExponent(node, run)) run += '^';

    const whole = asOneBlock(node, tag);
    const isBlock = BLOCK_TAGS.has(tag);
    if (whole || isBlock) flush(parentTag);
    if (whole) {
      if (whole.text) blocks.push({ ...whole, tag, linked: linkedShare(node, inLink) });
      return;
    }
    if (tag === 'li') marker = markerOf(node);
    for (const child of node.childNodes) walk(child, isBlock ? tag : parentTag, inLink || isLink(node));
    if (isBlock) flush(tag);
    if (tag === 'li') marker = '';
  }

  walk(root, 'div', false);
  flush('div');
  return blocks;
}

const isLink = (element: Element) => tagOf(element) === 'a' && element.hasAttribute('href');

/** `10<sup>6</sup>` must not become 106. Footnote marks are links, or follow punctuation or a word. */
const isExponent = (sup: Element, before: string) =>
  /^[-−+]?[\dnk.]+$/.test(textOf(sup)) &&
  !sup.querySelector('a') &&
  /(\d|\b[a-z]{1,2})$/i.test(before.slice(-4));

function linkedShare(element: Element, inLink: boolean): number {
  if (inLink) return 1;
  const links = all(element, 'a[href]').filter((link) => !link.getAttribute('href')?.startsWith('#'));
  return links.map(textOf).join('').length / (textOf(element).length || 1);
}

function asOneBlock(element: Element, tag: string): Block | null {
  if (/^h[1-6]$/.test(tag))
    return { kind: 'heading', text: flatText(element).replace(/^[#¶§] | ?[#¶🔗]$/gu, '') };
  if (tag === 'pre') return { kind: 'lines', text: codeOf(element).replace(/^\n+/, '').trimEnd() };
  if (tag === 'table' && holdsData(element)) return { kind: 'lines', text: tableText(element) };
  return null;
}

function flatText(element: Element): string {
  if (element.children.length === 0) return textOf(element);
  const holder = element.ownerDocument.createElement('div');
  holder.append(...[...element.childNodes].map((child) => child.cloneNode(true)));
  return oneLine(
    toBlocks(holder)
      .map(({ text }) => text)
      .join(' '),
  );
}

/** Highlighters end a line with `<br>`, or give each line an element of its own. */
function codeOf(node: Node): string {
  if (!isElement(node)) return node.nodeType === 3 ? (node.textContent ?? '') : '';
  const tag = tagOf(node);
  if (tag === 'br') return '\n';
  const code = SILENT_TAGS.has(tag) ? '' : [...node.childNodes].map(codeOf).join('');
  const endsItself = code.endsWith('\n') || node.nextSibling?.textContent?.startsWith('\n');
  return BLOCK_TAGS.has(tag) && !endsItself ? `${code}\n` : code;
}

/** Older pages are laid out in tables, whose cells hold whole articles. */
function holdsData(table: Element): boolean {
  if (table.querySelector('table, pre, h1, h2, h3')) return false;
  return all(table, 'td').every((cell) => textOf(cell).length < LONG_CELL);
}

function tableText(table: Element): string {
  const rows = all(table, 'tr').map((row) => [...row.children].map(flatText));
  const lines = rows.filter((cells) => cells.some(Boolean)).map((cells) => cells.join(' | ').trim());
  return [textOf(table.querySelector('caption')), ...lines].filter(Boolean).join('\n');
}

function markerOf(item: Element): string {
  const list = item.parentElement;
  if (!list || tagOf(list) !== 'ol') return '- ';
  let number = Number(list.getAttribute('start')) || 1;
  for (let before = item.previousElementSibling; before; before = before.previousElementSibling) number++;
  return `${number}. `;
}
