import { createHash } from 'node:crypto';
import type { Link } from '../../core/reading.ts';
import { linkOfArxivPage } from './arxiv-id.ts';
import { linkOfDoiPage } from './doi.ts';

const TRACKING =
  /^(utm_.*|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|msclkid|yclid|twclid|ttclid|igshid|igsh|srsltid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src|ref_url|triedRedirect|guccounter|guce_.*|pk_(campaign|source|medium)|mtm_.*)$/i;

/** Names that only track on these sites, and may choose the content elsewhere. */
const TRACKING_BY_SITE: [host: RegExp, name: RegExp][] = [
  [/^(x|twitter)\.com$/, /^(s|t)$/],
  [/(^|\.)(youtube\.com|youtu\.be|spotify\.com)$/, /^(si|feature)$/],
  [/(^|\.)substack\.com$/, /^(r|showWelcomeOnShare)$/],
  [/(^|\.)medium\.com$/, /^source$/],
];

/** Needed to fetch a source, but different each time it is shared. */
const GRANT =
  /^(x-amz-.*|x-goog-.*|awsaccesskeyid|signature|sig|expires|key-pair-id|access[_-]?token|casa_token|api[_-]?key|password|phpsessid|jsessionid)$/i;
/** Secret too, but possibly all that tells two documents apart. */
const SECRET = /token|secret|^(key|auth|jwt|pwd|pass)$/i;

/** An identity is a key in an index, which has a size limit. */
const MAX_IDENTITY_LENGTH = 500;

const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);
const nameOf = (parameter: string) => parameter.split('=', 1)[0] ?? '';

export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path).replace(/\p{Cc}/gu, encodeURIComponent);
  } catch {
    return path;
  }
}

export function linkOfAddress(address: string): Link | null {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  url.username = '';
  url.password = '';
  // `#/…` and `#!…` choose the page in a single-page app; any other fragment is a place within the page.
  if (!/^#(!|\/)[^=]+$/.test(url.hash)) url.hash = '';
  const host = url.hostname.replace(/^www\.(?=.+\.)|\.$/g, '');
  const tracks = (name: string) =>
    TRACKING.test(name) || TRACKING_BY_SITE.some(([site, names]) => site.test(host) && names.test(name));
  const parameters = url.search
    .slice(1)
    .split('&')
    .filter((parameter) => parameter && !tracks(nameOf(parameter)));
  url.search = parameters.length > 0 ? `?${parameters.join('&')}` : '';

  const path = decodePath(url.pathname).replace(/\/+$/, '');
  const known = linkOfArxivPage(host, path) ?? linkOfDoiPage(host, path, url.href);
  return known ?? { identity: identityOf(host, url, parameters), url: url.href };
}

function identityOf(host: string, url: URL, parameters: string[]): string {
  const path = url.pathname.replace(/;jsessionid=[^/]*/i, '').replace(/\/+$/, '');
  const query = parameters
    .filter((parameter) => !GRANT.test(nameOf(parameter)))
    .map((parameter) =>
      SECRET.test(nameOf(parameter)) ? `${nameOf(parameter)}=${digest(parameter)}` : parameter,
    )
    .map((parameter) => normaliseEscapes(parameter.replaceAll('+', '%20')))
    // Repeats of one name keep their order, which can matter.
    .sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)))
    .join('&');
  const identity = `url:${host}${url.port && `:${url.port}`}${normaliseEscapes(path)}${query && `?${query}`}${url.hash}`;
  return identity.length > MAX_IDENTITY_LENGTH ? `${identity.slice(0, 400)}…${digest(identity)}` : identity;
}

function normaliseEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~()'!*,:@-]/.test(character) ? character : escaped.toUpperCase();
  });
}
