import type { Link } from '../../core/reading.ts';
import { linkOfArxivId } from './arxiv-id.ts';
import { linkOfDoi } from './doi.ts';
import { decodePath, linkOfAddress } from './web-address.ts';

export { arxivIdOf } from './arxiv-id.ts';

const MAX_LINK_LENGTH = 8192;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{', '>': '<' };
const MARKDOWN_LINK = /^\[[^\]]*\]\(\s*(\S+?)(?:\s+"[^"]*")?\s*\)[.,;!?]*$/;

// Without a scheme, `node.js`, `main.py` and `ASP.NET/Core` must stay topics.
const HOST = String.raw`(?:[a-z\d][a-z\d-]*\.)+`;
const CLEAR_ADDRESSES = [
  new RegExp(String.raw`^www\.${HOST}[a-z]{2,}(?:[:/?#]|$)`, 'i'),
  new RegExp(`^${HOST}(?:com|org|edu|gov)(?:[:/?#]|$)`, 'i'),
  new RegExp(
    String.raw`^${HOST}(?!(?:js|ts|py|md|sh|cc)/)(?:[a-z]{2}|net|dev|app|pub|info|blog|news|wiki|xyz|site|page|tech|press|cool)(?::\d+)?/`,
  ),
];

const CANDIDATE =
  /(?<![A-Za-z\d@/.-])(?:https?:\/\/|www\.|arxiv: ?|doi: ?|(?:arxiv|doi)\.org\/|10\.\d{4,9}\/(?=\S*[a-z.]\S))(?:(?!\]\(|\|\|)[^\s<>"`“”«»，。、；！？（）「」])+/gi;

/** The link that the whole of `text` is: an address, an arXiv id or a DOI. Null for anything else. */
export function parseLink(text: string): Link | null {
  if (text.length > MAX_LINK_LENGTH) return null;
  const visible = text
    .replace(/[\0\u200B\u200E\u200F\u2060\uFEFF]/g, '')
    .toWellFormed()
    .trim();
  const bare = trimEnd(
    (MARKDOWN_LINK.exec(visible)?.[1] ?? visible).replace(/^[<(["'`*_|“‘«]+/, ''),
    visible,
  );

  const arxivId = bare.replace(/^arxiv(?::\s*|\s+)/i, '').replace(/\s*\[[a-z.-]+\]$/i, '');
  const doi = decodePath(bare.replace(/^doi(?::\s*|\s+)/i, ''));
  const known = linkOfArxivId(arxivId) ?? linkOfDoi(doi);
  if (known || /\s/.test(bare)) return known;
  if (/^https?:\/\//i.test(bare)) return linkOfAddress(bare);
  return CLEAR_ADDRESSES.some((pattern) => pattern.test(bare)) ? linkOfAddress(`https://${bare}`) : null;
}

/** The unmistakable links in a sentence. A bare `1706.03762` could be any number, so it is not one. */
export function findLinks(text: string): { link: Link; start: number; end: number }[] {
  return [...text.matchAll(CANDIDATE)].flatMap(({ 0: candidate, index: start }) => {
    if (candidate.length > MAX_LINK_LENGTH) return [];
    const written = trimEnd(candidate, text[start - 1] ?? '');
    const link = parseLink(written);
    return link ? [{ link, start, end: start + written.length }] : [];
  });
}

/** Drops the sentence's punctuation, but keeps a bracket that the link itself opened. */
function trimEnd(link: string, context: string): string {
  const count = (character: string) => link.split(character).length - 1;
  const unopened = new Map(
    Object.entries(OPENER_OF).map(([close, open]) => [close, count(close) - count(open)]),
  );
  // Ids often end in `_`, so it goes only when it closes emphasis.
  const punctuation = `.,;:!?…'"\`*|”’»。，、${context.startsWith('_') ? '_' : ''}`;
  let end = link.length;
  for (; end > 0; end--) {
    const last = link.charAt(end - 1);
    const surplus = unopened.get(last) ?? 0;
    if (surplus > 0) unopened.set(last, surplus - 1);
    else if (!punctuation.includes(last)) break;
  }
  return link.slice(0, end);
}

/** A name for an address, without the query, where secrets may be. */
export function nameOfLink({ identity }: Link): string {
  if (identity.startsWith('url:')) return decodePath(identity.slice('url:'.length).replace(/[?#].*/, ''));
  return identity.replace(/^arxiv:/, 'arXiv:');
}

/** For an address that a machine wrote, such as a redirect's: nothing is trimmed from it. */
export { linkOfAddress };
