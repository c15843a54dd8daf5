import type { Signs } from '../walls.ts';
import { all, metaOf } from './dom.ts';

const CAPTCHA_WIDGETS =
  '.g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, [id*="captcha"], iframe[src*="captcha"], img[src*="captcha"], script[src*="captcha-delivery"]';
const MAX_FORWARD_SECONDS = 10;

export function signsOf(document: Document): Signs {
  const has = (selector: string) => document.querySelector(selector) !== null;
  return {
    captcha: has(CAPTCHA_WIDGETS),
    password: has('input[type="password"]'),
    reloads: metaOf(document, 'refresh') !== undefined,
    scripts: has('script, noscript'),
    article: has('article p') || metaOf(document, 'article:published_time') !== undefined,
  };
}

/** Where `<meta http-equiv="refresh">` sends the visitor. One inside `<noscript>` leads to a complaint. */
export function forwardOf(document: Document): string | undefined {
  const refresh = all(document, 'meta[http-equiv]').find((tag) =>
    /^refresh$/i.test(tag.getAttribute('http-equiv') ?? ''),
  );
  const [, seconds, address] =
    /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(refresh?.getAttribute('content') ?? '') ?? [];
  const isStub = (document.body.textContent ?? '').trim() === '' || !refresh?.closest('noscript');
  return Number(seconds) <= MAX_FORWARD_SECONDS && isStub ? address?.trim() : undefined;
}

/** What the page tells search engines in JSON-LD: its text, and whether that is behind a paywall. */
export function structuredDataOf(document: Document): { body: string; paywalled: boolean } {
  const data = { body: '', paywalled: false };
  for (const script of all(document, 'script[type="application/ld+json"]')) {
    try {
      JSON.parse(script.textContent ?? '', (key, value) => {
        if (key === 'articleBody' && typeof value === 'string') data.body ||= value;
        if (key === 'isAccessibleForFree' && /^false$/i.test(String(value))) data.paywalled = true;
        return value;
      });
    } catch {
      // Many sites publish JSON-LD that is not JSON, and the page is no worse for it.
    }
  }
  return data;
}
