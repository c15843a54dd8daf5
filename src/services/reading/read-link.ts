import type { Link, Reading } from '../../core/reading.ts';
import { arxivIdOf, linkOfAddress } from '../links/index.ts';
import { unread } from './assemble.ts';
import { type Errand, extractDownload, failed } from './errand.ts';
import { readArxiv } from './read-arxiv.ts';
import { readDoiRecord, resolverAddress } from './read-doi.ts';

/** How often one reading may move on to another page, by a forwarding page or a link to a DOI. */
const MAX_HOPS = 4;

const isAtResolver = (link: Link) =>
  link.identity.startsWith('doi:') && link.url.startsWith('https://doi.org/');

/** arXiv and the DOI resolver are read by their own rules, and at their configured addresses. */
function catalogued(url: string): Link | null {
  const link = linkOfAddress(url);
  return link && (arxivIdOf(link) || isAtResolver(link)) ? link : null;
}

export async function readLink(errand: Errand, link: Link, hops = 0): Promise<Reading> {
  const arxivId = arxivIdOf(link);
  if (arxivId) return readArxiv(errand, arxivId);
  if (!link.identity.startsWith('doi:')) return readAddress(errand, link.url, hops);

  const doi = link.identity.slice('doi:'.length);
  const address = isAtResolver(link) ? resolverAddress(errand, doi) : link.url;
  const { canonical, ...reading } = await readAddress(errand, address, hops);
  // No publisher's address names a paper better than its DOI does.
  if (canonical && arxivIdOf(canonical)) return { ...reading, canonical };
  if (reading.coverage !== 'none' || !reading.reason) return reading;
  return (await readDoiRecord(errand, doi, reading.reason)) ?? reading;
}

async function readAddress(errand: Errand, address: string, hops: number): Promise<Reading> {
  if (hops > MAX_HOPS) return unread(errand.name, 'the link keeps forwarding to other pages');
  const known = catalogued(address);
  if (known && (hops > 0 || arxivIdOf(known)))
    return { canonical: known, ...(await readLink(errand, known, hops)) };
  try {
    const download = await errand.visit.get(address, { stopAt: (url) => catalogued(url) !== null });
    if (!download.bytes) return await readAddress(errand, download.url, hops + 1);
    if (fellToFrontPage(address, download.url))
      return unread(errand.name, "the link now leads to the site's front page");

    const { reading, leads } = await extractDownload(errand, download);
    const resolve = (lead?: string) => lead && URL.parse(lead, download.url)?.href;
    const [forward, pdf] = [resolve(leads.forward), resolve(leads.pdf)];
    if (forward && forward !== download.url) return await readAddress(errand, forward, hops + 1);

    const best = pdf ? await preferPdf(errand, reading, pdf) : reading;
    const moved = download.permanent && best.coverage !== 'none' ? linkOfAddress(download.url) : null;
    return moved && moved.identity !== linkOfAddress(address)?.identity
      ? { canonical: moved, ...best }
      : best;
  } catch (error) {
    return failed(errand, error).reading;
  }
}

/** A paper's landing page gives way to its PDF, but knows the title better. */
async function preferPdf(errand: Errand, landing: Reading, address: string): Promise<Reading> {
  const onArxiv = catalogued(address);
  const arxivId = onArxiv && arxivIdOf(onArxiv);
  if (arxivId) {
    const paper = await readArxiv(errand, arxivId);
    return paper.coverage === 'none' ? landing : paper;
  }
  const { reading: pdf } = await errand.visit
    .get(address)
    .then((download) => extractDownload(errand, download))
    .catch((error) => failed(errand, error));
  if (pdf.pageCount && pdf.coverage !== 'none') {
    return landing.title === errand.name ? pdf : { ...pdf, title: landing.title };
  }
  if (landing.coverage === 'full') return landing;
  const why = pdf.coverage === 'none' ? pdf.reason : 'the site sends a web page in its place';
  return { ...landing, reason: `the PDF could not be read, since ${why}` };
}

/** Many sites answer for a removed article with their front page. */
function fellToFrontPage(from: string, to: string): boolean {
  const [start, end] = [new URL(from), new URL(to)];
  const namedAnArticle = /[^/]\/(?!index\.|default\.)[^/]|\w-\w+-\w/.test(start.pathname);
  return namedAnArticle && start.host === end.host && end.pathname === '/' && !end.search;
}
