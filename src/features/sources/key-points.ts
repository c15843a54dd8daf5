import type { Citation } from '../../db/schema/concepts.ts';
import { sentencesOf, shareKnown, termsOf } from '../search/index.ts';
import { cite, isBackMatter, type Material, type SourcePassage } from './material.ts';

export interface KeyPoint {
  passage: SourcePassage;
  citation: Citation;
}

const CANDIDATE_PASSAGES = 60;
/** An explanation that has this share of a point's terms counts as having touched on it. */
const COVERED_SHARE = 0.4;
const CLAIM =
  /\b(we (show|find|found|propose|introduce|present|release|demonstrate|argue|conclude|observe)|because|therefore|results? (show|suggest)|the key|in contrast|unlike)\b/i;
const POINTER = /\b(figure|fig\.|table|section|appendix|equation)\s*[\dA-Z]\b|§|https?:|@|\bet al\b/i;
const ASIDE = /related work|background|prior work|^appendix|^[a-h](\.\d+)* /i;
/** It leans on the sentence before it, or is a note or a caption. */
const DEPENDENT = /^([[(]|(therefore|thus|however|they|these|this|it|such)\b)/i;

/** Running text, as opposed to a table, a formula or a list of names. */
function isProse(sentence: string): boolean {
  const lowerCase = sentence.replace(/[^\p{Ll}\p{Lo}\p{M} ]/gu, '').length;
  const isWhole = /^[^\p{Ll}].*[.!。！।]["”’)]?$/su.test(sentence);
  return (
    isWhole && termsOf(sentence).length >= 5 && sentence.length <= 400 && lowerCase / sentence.length > 0.8
  );
}

/** The passages in which a source says what it is about: its abstract, or else its first running text. */
export function openingOf({ sources, passages }: Material): SourcePassage[] {
  const main = passages.filter(({ sourceId }) => sourceId === sources[0]?.id);
  const abstract = main.filter(({ section }) => /^(abstract|summary)\b/i.test(section ?? ''));
  if (abstract.length > 0) return abstract.slice(0, 3);
  const first = main.findIndex(({ text }) => sentencesOf(text).some(isProse));
  return main.slice(Math.max(0, first), Math.max(0, first) + 2);
}

/** The sentences that carry a source, most central first and spread over its sections. */
export function keyPointsOf(material: Material): KeyPoint[] {
  const title = material.sources[0]?.title ?? '';
  const opening = openingOf(material)
    .map(({ text }) => text)
    .join(' ');
  const theme = new Set(termsOf(`${title} ${opening}`));
  const related = material.search([
    [title, 2],
    [opening, 1],
  ]);
  const candidates = [...new Set([...related, ...material.passages])]
    .filter((passage) => !isBackMatter(passage))
    .slice(0, CANDIDATE_PASSAGES);

  const scored = candidates.flatMap((passage, rank) =>
    sentencesOf(passage.text)
      .filter(isProse)
      .map((sentence) => {
        const centrality = shareKnown(sentence, theme) / 2 + 0.5 / (1 + rank / 8);
        const digresses =
          POINTER.test(sentence) || DEPENDENT.test(sentence) || ASIDE.test(passage.section ?? '');
        return {
          passage,
          sentence,
          score: centrality + (CLAIM.test(sentence) ? 0.3 : 0) - (digresses ? 0.4 : 0),
        };
      })
      .sort((a, b) => b.score - a.score)
      .slice(0, 3),
  );

  const takenFrom = new Map<unknown, number>();
  return scored
    .sort((a, b) => b.score - a.score)
    .map((point) => {
      const part = point.passage.section ?? point.passage;
      const taken = takenFrom.get(part) ?? 0;
      takenFrom.set(part, taken + 1);
      return { ...point, score: point.score - taken * 0.25 };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ passage, sentence }) => ({ passage, citation: cite(passage, sentence) }));
}

/** The key points that `said` has not touched on, without those that repeat an earlier one. */
export function uncoveredPoints(material: Material, said: string, limit: number): KeyPoint[] {
  const known = new Set(termsOf(said));
  const points: KeyPoint[] = [];
  for (const point of keyPointsOf(material)) {
    if (points.length === limit) break;
    if (shareKnown(point.citation.quote, known) >= COVERED_SHARE) continue;
    points.push(point);
    for (const term of termsOf(point.citation.quote)) known.add(term);
  }
  return points;
}
