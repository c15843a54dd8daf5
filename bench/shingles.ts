export interface Score {
  /** Null for an empty prediction, which the benchmark leaves out of the average. */
  precision: number | null;
  recall: number | null;
}

const SHINGLE_TOKENS = 4;

function shinglesOf(text: string): Map<string, number> {
  const tokens = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map<string, number>();
  const total = tokens.length && Math.max(1, tokens.length - SHINGLE_TOKENS + 1);
  for (let start = 0; start < total; start++) {
    const shingle = tokens.slice(start, start + SHINGLE_TOKENS).join(' ');
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

const sum = (numbers: Iterable<number>) => [...numbers].reduce((total, number) => total + number, 0);

/** Compares two texts as multisets of four-token shingles. */
export function score(predicted: string, truth: string): Score {
  const [found, wanted] = [shinglesOf(predicted), shinglesOf(truth)];
  const shared = sum([...found].map(([shingle, count]) => Math.min(count, wanted.get(shingle) ?? 0)));
  return {
    precision: found.size > 0 ? shared / sum(found.values()) : null,
    recall: wanted.size > 0 ? shared / sum(wanted.values()) : null,
  };
}

/** Precision and recall are averaged over pages, and F1 is the harmonic mean of the two averages. */
export function summarise(scores: Score[]) {
  const mean = (measure: keyof Score) => {
    const values = scores.flatMap((page) => page[measure] ?? []);
    return sum(values) / values.length;
  };
  const [precision, recall] = [mean('precision'), mean('recall')];
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall) || 0 };
}
