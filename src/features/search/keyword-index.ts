import { setImmediate as breathe } from 'node:timers/promises';
import { termsOf } from './terms.ts';

const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const TEXTS_BETWEEN_BREATHS = 25;

export interface KeywordIndex {
  /** The positions of the texts that match, best first by BM25. A query is texts, each with its weight. */
  rank(query: [text: string, weight: number][]): number[];
}

/** Lets other work run in between, since a book takes a second or so. */
export async function buildKeywordIndex(texts: string[]): Promise<KeywordIndex> {
  const postings = new Map<string, Map<number, number>>();
  const lengths: number[] = [];
  for (const [position, text] of texts.entries()) {
    const terms = termsOf(text);
    lengths.push(terms.length);
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<number, number>();
      postings.set(term, counts.set(position, (counts.get(position) ?? 0) + 1));
    }
    if (position % TEXTS_BETWEEN_BREATHS === TEXTS_BETWEEN_BREATHS - 1) await breathe();
  }
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;

  return {
    rank(query) {
      const scores = new Map<number, number>();
      for (const [text, weight] of query) {
        for (const term of new Set(termsOf(text))) {
          const counts = postings.get(term) ?? new Map<number, number>();
          const rarity = Math.log(1 + (texts.length - counts.size + 0.5) / (counts.size + 0.5));
          for (const [position, count] of counts) {
            const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * (lengths[position] ?? 0)) / meanLength;
            const score = (weight * rarity * count * (SATURATION + 1)) / (count + SATURATION * length);
            scores.set(position, (scores.get(position) ?? 0) + score);
          }
        }
      }
      return [...scores]
        .sort(([a, first], [b, second]) => second - first || a - b)
        .map(([position]) => position);
    },
  };
}
