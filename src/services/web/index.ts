import { CookieJar } from 'tough-cookie';
import { Agent, fetch, type Response } from 'undici';
import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { guardedConnector, hostAndPort } from './address-guard.ts';
import { explainFailure, StatusError, tooLarge } from './failures.ts';

export interface FetchLimits {
  maxBytes: number;
  maxRedirects: number;
  /** The longest wait for a connection, for the headers, or for the next piece of the body. */
  silenceMs: number;
  downloadMs: number;
}

export interface Download {
  /** Where the redirects ended. */
  url: string;
  /** True if every redirect on the way was permanent. */
  permanent: boolean;
  contentType: string | null;
  fileName: string | null;
  /** Null if `stopAt` ended the chain before `url` was fetched. */
  bytes: Uint8Array | null;
}

export interface GetOptions {
  accept?: string;
  /** Asked of each redirect's target before it is followed. */
  stopAt?(url: string): boolean;
}

/** Requests that share cookies, as a browser's would. A failure is a `UserError` whose message is a clause. */
export interface Visit {
  get(url: string, options?: GetOptions): Promise<Download>;
}

export interface Web {
  visit(signal: AbortSignal): Visit;
  close(): Promise<void>;
}

const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; codde)',
  accept: 'text/html,application/xhtml+xml,application/pdf,text/plain;q=0.9,*/*;q=0.8',
  'accept-language': 'en,*;q=0.5',
};
const REDIRECTS = [301, 302, 303, 307, 308];

export function createWeb(config: Config, limits: FetchLimits): Web {
  const endpoints = [config.ARXIV_URL, config.ARXIV_API_URL, config.DOI_URL];
  const allowed = [...config.CODDE_FETCH_ALLOW, ...endpoints.map((url) => hostAndPort(new URL(url)))];
  const dispatcher = new Agent({
    connect: guardedConnector(allowed, limits.silenceMs),
    headersTimeout: limits.silenceMs,
    bodyTimeout: limits.silenceMs,
    maxHeaderSize: 128 * 1024,
  });

  async function request(url: URL, jar: CookieJar, signal: AbortSignal, accept = HEADERS.accept) {
    const cookie = await jar.getCookieString(url.href);
    const headers = { ...HEADERS, accept, ...(cookie && { cookie }) };
    const response = await fetch(url, { dispatcher, headers, signal, redirect: 'manual' });
    for (const header of response.headers.getSetCookie()) {
      await jar.setCookie(header, url.href, { ignoreError: true });
    }
    return response;
  }

  async function get(
    start: string,
    options: GetOptions,
    jar: CookieJar,
    abort: AbortSignal,
  ): Promise<Download> {
    const deadline = AbortSignal.timeout(limits.downloadMs);
    const signal = AbortSignal.any([abort, deadline]);
    let url = fetchable(start);
    let permanent = true;
    try {
      for (let redirects = 0; redirects <= limits.maxRedirects; redirects++) {
        const response = await request(url, jar, signal, options.accept);
        const { status, headers } = response;
        if (response.ok) {
          const bytes = await readBody(response, limits.maxBytes);
          const fileName = fileNameIn(headers.get('content-disposition'));
          return { url: url.href, permanent, contentType: headers.get('content-type'), fileName, bytes };
        }
        await discard(response);
        const location = headers.get('location');
        if (!location || !REDIRECTS.includes(status)) throw new StatusError(status, headers);
        // Headers arrive as Latin-1, but servers write addresses in UTF-8.
        url = fetchable(Buffer.from(location, 'latin1').toString(), url);
        permanent &&= status === 301 || status === 308;
        if (options.stopAt?.(url.href)) {
          return { url: url.href, permanent, contentType: null, fileName: null, bytes: null };
        }
      }
      throw new UserError(`the link redirects more than ${limits.maxRedirects} times`);
    } catch (error) {
      abort.throwIfAborted();
      if (deadline.aborted)
        throw new UserError(`the download took more than ${limits.downloadMs / 1000} seconds`);
      throw explainFailure(error, url.host);
    }
  }

  return {
    visit(signal) {
      const jar = new CookieJar(undefined, { looseMode: true });
      return { get: (url, options = {}) => get(url, options, jar, signal) };
    },
    close: () => dispatcher.destroy(),
  };
}

function fetchable(address: string, base?: URL): URL {
  const url = URL.parse(address, base?.href);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError('only http and https addresses can be read');
  url.username = '';
  url.password = '';
  return url;
}

/** A body that has already failed rejects its cancellation, which changes nothing. */
const discard = (response: Response) => response.body?.cancel().catch(() => {});

/** Counts what comes out of decompression, which Content-Length says nothing about. */
async function readBody(response: Response, maxBytes: number): Promise<Uint8Array> {
  if (Number(response.headers.get('content-length')) > maxBytes) {
    await discard(response);
    throw tooLarge(maxBytes);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function fileNameIn(disposition: string | null): string | null {
  return /filename="?([^";]+)/i.exec(disposition ?? '')?.[1] ?? null;
}
