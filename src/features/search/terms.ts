import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be because been being both but by can could did do does each for
  from had has have he her his how i if in into is it its just like may me more most much my no not of on one only
  or other our out over really she should so some such than that the their them then there these they think this
  those to too up us very was we were what when where which while who why will with would you your`.split(
    /\s+/,
  ),
);

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';
const TOKEN = new RegExp(
  `([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+(?:(?<=\\d)[.,]\\d+)*(?:\\+\\+|#)?`,
  'gu',
);

const sentenceSegmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
const wordSegmenter = new Intl.Segmenter('en', { granularity: 'word' });
const ENDS_IN_ABBREVIATION = /\b(?:al|e\.g|i\.e|cf|vs|Figs?|Eqs?|Sec|Tab|No|Dr|Prof|pp?|\p{Lu})\.\s*$/u;

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, at) => characters[at] + next);
}

/** What a text is searched by: stems of its content words, and pairs of characters in scripts without spaces. */
export function termsOf(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
  return [...folded.matchAll(TOKEN)].flatMap(([token, unspaced]) => {
    if (unspaced) return pairsOf(unspaced);
    return STOP_WORDS.has(token) || /^[a-z]$/.test(token) ? [] : [stemmer(token)];
  });
}

/** The share of `text`'s terms that are among `known`, from 0 to 1. */
export function shareKnown(text: string, known: ReadonlySet<string>): number {
  const terms = [...new Set(termsOf(text))];
  return terms.length === 0 ? 0 : terms.filter((term) => known.has(term)).length / terms.length;
}

export function sentencesOf(text: string): string[] {
  return text.split(/\n+/).flatMap((line) => {
    const sentences: string[] = [];
    for (const { segment } of sentenceSegmenter.segment(line)) {
      const previous = sentences.at(-1);
      if (previous && ENDS_IN_ABBREVIATION.test(previous)) sentences[sentences.length - 1] += segment;
      else sentences.push(segment);
    }
    return sentences.map((sentence) => sentence.trim()).filter(Boolean);
  });
}

/** Words in any script. One with a hyphen counts once. */
export function countWords(text: string): number {
  const joined = text.replace(/(?<=[\p{L}\p{N}])-(?=[\p{L}\p{N}])/gu, '');
  return [...wordSegmenter.segment(joined)].filter(({ isWordLike }) => isWordLike).length;
}

/** The text that shares the most terms with `wanted`, if any shares one. */
export function nearest(texts: string[], wanted: string): string | undefined {
  const terms = new Set(termsOf(wanted));
  let best: { text: string; score: number } | undefined;
  for (const text of texts) {
    const own = new Set(termsOf(text));
    // The root favours a text that shares much over one that is merely short, or merely long.
    const score = [...own].filter((term) => terms.has(term)).length / Math.sqrt(own.size + 4);
    if (score > (best?.score ?? 0)) best = { text, score };
  }
  return best?.text;
}
