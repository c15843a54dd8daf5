import type { Link } from '../../core/reading.ts';
import { linkOfArxivId } from './arxiv-id.ts';

const DOI = /^10\.\d{4,9}(?:\.\d+)*\/\S+$/;
const RESOLVER = /^(dx\.)?doi\.org$/;

// Only these are believed when their address names a DOI: otherwise any site could pose as any paper.
const PUBLISHERS =
  /(^|\.)(dl\.acm\.org|link\.springer\.com|onlinelibrary\.wiley\.com|tandfonline\.com|journals\.sagepub\.com|science\.org|pnas\.org|pubs\.acs\.org|epubs\.siam\.org|nejm\.org)$/;
const PUBLISHER_PATH =
  /^\/(?:doi(?:\/(?:abs|full|fullHtml|e?pdf|pdfdirect))?|article|chapter|content\/pdf)\/(10\..+?)(?:\.pdf)?$/;
const PREPRINT_SERVERS = /^(biorxiv|medrxiv)\.org$/;
const PREPRINT_PATH = /^\/content\/(10\.\d+\/[\d.]*\d)(?:v\d+)?(?:\.full|\.abstract|\.full-text)?(?:\.pdf)?$/;

export function linkOfDoi(text: string): Link | null {
  if (!DOI.test(text)) return null;
  const doi = text.toLowerCase().replace(/\/+$/, '');
  const paper = doi.startsWith('10.48550/arxiv.') && linkOfArxivId(doi.slice('10.48550/arxiv.'.length));
  const path = doi.split('/').map(encodeURIComponent).join('/');
  return paper || { identity: `doi:${doi}`, url: `https://doi.org/${path}` };
}

/** A publisher's page keeps its own address, since it may name a version or the PDF. */
export function linkOfDoiPage(host: string, path: string, url: string): Link | null {
  if (RESOLVER.test(host)) return linkOfDoi(path.slice(1));
  const pattern = PUBLISHERS.test(host) ? PUBLISHER_PATH : PREPRINT_SERVERS.test(host) ? PREPRINT_PATH : null;
  const link = linkOfDoi(pattern?.exec(path)?.[1] ?? '');
  return link && { identity: link.identity, url };
}
