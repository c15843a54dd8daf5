import { Readability } from '@mozilla/readability';
import { lengthOf } from '../blocks.ts';
import { lettersOf } from '../letters.ts';
import { all, tagOf, textOf } from './dom.ts';
import { type HtmlBlock, toBlocks } from './to-blocks.ts';

const HEADINGS = 'h1, h2, h3, h4, h5, h6';
const FURNITURE =
  'nav, aside, footer, dialog, button, [role="navigation"], [role="contentinfo"], [role="dialog"], [class*="newsletter"]';
const CAPTIONS = 'figcaption, [class*="caption"], [class*="credit"]';
const AUTHORS_ASIDE = /note|admonition|callout|warning|\btip\b/i;
const NUMBERED_CAPTION = /^(fig(ure)?|table|listing|algorithm|example)\b\.?\s*\d/i;
const NOT_THE_AUTHORS =
  /^(\d+ )?(comments?|related( (posts|articles|stories))?|share( this)?|sponsors?|menu|footer)$/i;

const LABEL =
  /^\W*(advert(isement)?|sponsored( content)?|(story |article )?continues? (reading )?below( advertisement)?|share( this( \w+)?)?|loading|read more|sign in|subscribe)\W*$/i;
const PLEA =
  /\b(sign up|subscribe)\b.{0,60}\b(newsletter|inbox)|\ball rights reserved\b|^(copyright )?© ?\d{4}|requires javascript/i;
const DATELINE =
  /^\W*(by$|(published|updated|posted|last updated)\b.*\d)|\b(19|20)\d\d\b.*\b\d?\d:\d\d\b|\b\d?\d:\d\d\b.*\b(19|20)\d\d\b/i;
const READING_LIST = /references|bibliography|further reading|sources|resources|citations/i;

/** The body of the page, as Readability finds it, less what is not the author's own text. Consumes `document`. */
export function articleOf(document: Document, title: string | null): HtmlBlock[] {
  removeFurniture(document.body);
  protectStructure(document.body);
  const marked = markedBody(document);
  const options = { serializer: (node: Node) => node as Element, disableJSONLD: true };
  const content = new Readability(document, options).parse()?.content;
  const found = content ? toBlocks(content) : [];
  // Readability picks one container, which in a long page of nested sections can be just one of them.
  const missedMost = proseLength(found) < proseLength(marked) * 0.5;
  return tidy(missedMost ? marked : found, title);
}

const proseLength = (blocks: HtmlBlock[]) => lengthOf(blocks.filter(({ linked }) => linked < 0.5));

/** The text of the element that the page itself calls its content, if that is an article in sections. */
function markedBody(document: Document): HtmlBlock[] {
  const articles = all(document, 'article');
  const body =
    articles.length === 1
      ? articles[0]
      : articles.length === 0 && document.querySelector('main, [role="main"]');
  if (!body || body.querySelector('#comments, .comments, .comment')) return [];
  const blocks = toBlocks(body);
  return blocks.filter(({ kind }) => kind === 'heading').length >= 3 ? blocks : [];
}

function removeFurniture(body: Element): void {
  const pageLength = textOf(body).length;
  for (const element of all(body, `${FURNITURE}, ${CAPTIONS}`)) {
    const text = textOf(element);
    const role = `${element.getAttribute('class')} ${element.getAttribute('role')}`;
    if (NUMBERED_CAPTION.test(text) || AUTHORS_ASIDE.test(role)) asPlainDiv(element);
    // A page may be wrapped whole in an element of any name.
    else if (text.length < pageLength * 0.4 && !element.querySelector('pre')) element.remove();
  }
}

function asPlainDiv(element: Element): void {
  const div = element.ownerDocument.createElement('div');
  div.append(...element.childNodes);
  element.replaceWith(div);
}

/** Readability judges by names and by length, so it drops `id="related-work"`, and wrappers of short things. */
function protectStructure(body: Element): void {
  for (const heading of all(body, HEADINGS)) {
    const text = textOf(heading);
    if (NOT_THE_AUTHORS.test(text)) continue;
    for (const named of [heading, heading.parentElement, ...all(heading, '[id]')]) {
      if (named?.id && lettersOf(text).endsWith(lettersOf(named.id))) named.removeAttribute('id');
    }
    for (const anchor of all(heading, 'a[href^="#"]')) anchor.replaceWith(...anchor.childNodes);
  }
  for (const element of all(body, `pre, ${HEADINGS}`)) {
    const length = textOf(element).length;
    const onlyWraps = (parent: Element | null): parent is Element =>
      parent !== null && tagOf(parent) === 'div' && textOf(parent).length === length;
    while (onlyWraps(element.parentElement)) element.parentElement.replaceWith(element);
  }
}

function tidy(blocks: HtmlBlock[], title: string | null): HtmlBlock[] {
  const firstParagraph = blocks.findIndex(({ text }) => text.length > 200);
  const isListOfLinks = proseLength(blocks) < lengthOf(blocks) * 0.4;
  const titleLetters = lettersOf(title ?? '');
  let section = '';
  const kept = blocks.filter(({ kind, text, linked }, index) => {
    if (kind === 'heading') section = text;
    if (linked >= 0.8 && !isListOfLinks && !READING_LIST.test(section)) return false;
    if (kind === 'lines' || text.length > 200) return true;
    if (titleLetters && lettersOf(text) === titleLetters) return false;
    if (index < firstParagraph && text.length < 80 && DATELINE.test(text)) return false;
    return !LABEL.test(text) && !PLEA.test(text);
  });
  while (kept.at(-1)?.kind === 'heading') kept.pop();
  return kept.length > 0 ? kept : blocks;
}
