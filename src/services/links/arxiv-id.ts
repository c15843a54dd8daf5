import type { Link } from '../../core/reading.ts';

// Old-style ids are numbered within an archive, so the archive is part of the id. Its subject class is not.
const ARCHIVES =
  'acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|cond-mat|cs|dg-ga|' +
  'funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math|math-ph|mtrl-th|nlin|nucl-ex|nucl-th|patt-sol|physics|plasm-ph|' +
  'q-alg|q-bio|quant-ph|solv-int|supr-con';
const MONTH = '(?:0[1-9]|1[0-2])';
const NEW_STYLE = String.raw`(?:0[7-9]|1[0-4])${MONTH}\.\d{4}|(?:1[5-9]|[2-9]\d)${MONTH}\.\d{5}`;
const OLD_STYLE = String.raw`(${ARCHIVES})(?:\.[a-z-]+)?/(\d\d${MONTH}\d{3})`;
const ID = new RegExp(String.raw`^(?:(${NEW_STYLE})|${OLD_STYLE})(v[1-9]\d*)?$`, 'i');

/** arXiv, and the sites that show one of its papers under its id. */
const HOSTS =
  /(^|\.)(arxiv\.org|ar5iv\.org|alphaxiv\.org|arxiv-vanity\.com|scirate\.com|papers\.cool|xxx\.lanl\.gov|huggingface\.co|hf\.co)$/;
const PAPER_PATH =
  /^\/(?:abs|pdf|html|ps|format|src|e-print|papers?|overview|arxiv)\/((?:[a-z.-]+\/)?\d[\d.]*\d(?:v\d+)?)(?:\.pdf|\.md|\.html)?(?:\/.*)?$/i;

export function linkOfArxivId(text: string): Link | null {
  const match = ID.exec(text);
  if (!match) return null;
  const [, newStyle, archive, number, version = ''] = match;
  const id = (newStyle ?? `${archive}/${number}`).toLowerCase();
  return { identity: `arxiv:${id}`, url: `https://arxiv.org/abs/${id}${version.toLowerCase()}` };
}

export function linkOfArxivPage(host: string, path: string): Link | null {
  const id = HOSTS.test(host) && PAPER_PATH.exec(path)?.[1];
  return id ? linkOfArxivId(id) : null;
}

/** The id to ask arXiv for, with the version that the link names. Null for any other link. */
export function arxivIdOf({ identity, url }: Link): string | null {
  if (!identity.startsWith('arxiv:')) return null;
  return identity.slice('arxiv:'.length) + (/\d(v\d+)$/.exec(url)?.[1] ?? '');
}
