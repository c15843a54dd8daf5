import { parseHTML } from 'linkedom';
import { parse, serialize } from 'parse5';
import { oneLine } from '../../../core/text.ts';

/** linkedom takes markup as it comes, so parse5 first mends it the way a browser would. */
export function parseDocument(html: string): Document {
  return parseHTML(serialize(parse(html, { scriptingEnabled: false }), { scriptingEnabled: false })).document;
}

export const all = (root: ParentNode, selector: string) => [...root.querySelectorAll(selector)];

export const textOf = (node: Node | null | undefined) => oneLine(node?.textContent ?? '');

export const isElement = (node: Node): node is Element => node.nodeType === 1;

export const tagOf = (element: Element) => element.tagName.toLowerCase();

export function removeAll(root: ParentNode, selector: string): void {
  for (const element of all(root, selector)) element.remove();
}

/** The content of the first of these `<meta>` tags that the page has. */
export function metaOf(document: Document, ...names: string[]): string | undefined {
  const tags = all(document, 'meta[content]');
  const nameOf = (tag: Element) =>
    (
      tag.getAttribute('name') ??
      tag.getAttribute('property') ??
      tag.getAttribute('http-equiv')
    )?.toLowerCase();
  return names
    .flatMap((name) => tags.filter((tag) => nameOf(tag) === name))
    .map((tag) => oneLine(tag.getAttribute('content') ?? ''))
    .find(Boolean);
}
