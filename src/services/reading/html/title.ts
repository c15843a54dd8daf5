import { lettersOf } from '../letters.ts';
import { all, metaOf, textOf } from './dom.ts';

const SEPARATOR = /\s+(?:[|\-–—·•»«/\\]|::|--)\s+|\s*[|｜]\s*/g;

/** The page's own title, without the name of its site. */
export function titleOf(document: Document, url?: string): string | null {
  const cited = metaOf(document, 'citation_title');
  if (cited) return cited;

  const siteNames = siteNamesOf(document, url);
  const isSite = (text: string) => siteNames.has(lettersOf(text).replace(/^the/, ''));
  const tab = textOf(all(document, 'title').find((title) => !title.closest('svg')));
  const declared = [metaOf(document, 'og:title', 'twitter:title'), tab].filter(
    (title) => title !== undefined,
  );
  const headings = (selector: string) =>
    all(document, selector)
      .map(headingText)
      .filter((text) => text && !isSite(text));

  // A heading that the declared title repeats is the title, free of whatever was added for the tab.
  const [repeated] = headings('h1, h2')
    .filter((heading) => declared.some((title) => isMainPart(heading, title)))
    .sort((a, b) => b.length - a.length);
  if (repeated) return repeated;
  const named = declared.find((title) => title && !isSite(title));
  return named ? withoutSite(named, isSite, named === tab) : (headings('h1')[0] ?? (tab || null));
}

const headingText = (heading: Element) => textOf(heading).replace(/\s*[¶#]$|^#\s+/, '');

/** Whether `heading` is all of `title`, or a stretch between separators that is not a short label beside it. */
function isMainPart(heading: string, title: string): boolean {
  const parts = title.split(new RegExp(`${SEPARATOR.source}|: `)).map(lettersOf);
  const wanted = lettersOf(heading);
  return parts.some((_, start) =>
    parts.slice(start).some((_, more) => {
      if (!wanted || parts.slice(start, start + more + 1).join('') !== wanted) return false;
      return parts.every((part) => part.length <= wanted.length * (start === 0 ? 3 : 1));
    }),
  );
}

function siteNamesOf(document: Document, url?: string): Set<string> {
  const address = url ?? metaOf(document, 'og:url') ?? '';
  const labels =
    URL.parse(address)
      ?.hostname.replace(/^www\./, '')
      .split('.') ?? [];
  const names = [metaOf(document, 'og:site_name'), metaOf(document, 'application-name'), labels.join('')];
  const given = [...names, ...labels.slice(0, -1)].map((name) => lettersOf(name ?? '').replace(/^the/, ''));
  return new Set(given.filter(Boolean));
}

function withoutSite(title: string, isSite: (text: string) => boolean, isTab: boolean): string {
  const cuts = [...title.matchAll(SEPARATOR)].map(({ 0: mark, index }) => ({
    mark,
    before: title.slice(0, index),
    after: title.slice(index + mark.length),
  }));
  for (const { mark, before, after } of cuts.toReversed()) {
    // A dash may be part of the title, so in a title written for sharing it takes a known name to cut there.
    const looksLikeSite =
      (isTab || /[|｜·•»]/.test(mark)) &&
      after.length < Math.max(before.length, 12) &&
      after.split(' ').length <= 5;
    if (before && (isSite(after) || looksLikeSite)) return withoutSite(before, isSite, false);
    if (after && isSite(before)) return withoutSite(after, isSite, false);
  }
  return title;
}
