import { nearest, termsOf } from '../search/index.ts';

/** Tidying may add the odd word. */
const OWN_WORDS_SHARE = 0.85;
const NEGATION =
  /(?<!\p{L})(not|no|never|none|nor|neither|cannot|without|hardly|nicht|nie|kein\p{L}*|ohne|pas|jamais|sans|non|nunca|sin|não|sem|niet|geen|inte|ikke|değil|не|нет|без|नहीं|لا)(?!\p{L})|n['’]t\b|[不没沒无無未非않못없]|ない|ません/giu;

const negationsIn = (text: string) => text.match(NEGATION)?.length ?? 0;

/** How many of `wanted` occur in `given` in the same order. */
function countInOrder(wanted: string[], given: string[]): number {
  let best = new Array<number>(wanted.length + 1).fill(0);
  for (const term of given) {
    const next = [0];
    for (const [at, own] of wanted.entries()) {
      next.push(Math.max(next[at] ?? 0, best[at + 1] ?? 0, (best[at] ?? 0) + Number(own === term)));
    }
    best = next;
  }
  return best.at(-1) ?? 0;
}

/** Whether a tidied sentence still says what the user's did: their words, in their order, with their negations. */
export function isFaithful(tidied: string, sentences: string[]): boolean {
  const [terms, original] = [termsOf(tidied), nearest(sentences, tidied)];
  if (!original || negationsIn(tidied) !== negationsIn(original)) return false;
  return countInOrder(terms, termsOf(sentences.join(' '))) >= terms.length * OWN_WORDS_SHARE;
}
