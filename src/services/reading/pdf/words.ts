import { readFileSync } from 'node:fs';
import wordListPath from 'word-list';

const LIGATURES = ['', 'fi', 'fl', 'ff', 'ffi', 'ffl', 'ft', 'ti', 'tt'];
const LOST_GLYPH = /[^\P{Cc}\t\n]|[\uFFFD\uE000-\uF8FF]/u;
const WORD_WITH_LOST_GLYPH = new RegExp(String.raw`(?<!\p{L})(\p{L}*)(?:${LOST_GLYPH.source})(\p{L}*)`, 'gu');
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー、。，]/u;

let english: Set<string> | undefined;

function isEnglish(word: string): boolean {
  english ??= new Set(readFileSync(wordListPath, 'utf8').split('\n'));
  return english.has(word);
}

/** A font may have no character for its ligatures, which then arrive as U+0000 or the like. */
export function mendLigatures(text: string): string {
  if (!LOST_GLYPH.test(text)) return text;
  return text.replace(WORD_WITH_LOST_GLYPH, (_, start: string, end: string) => {
    const spellings = LIGATURES.map((ligature) => start + ligature + end);
    const word = start.length + end.length > 1 && spellings.find((word) => isEnglish(word.toLowerCase()));
    return word || start + end;
  });
}

/** Joins lines into running text. How the rest of the document spells a word decides about its hyphen. */
export function createJoiner(lines: Iterable<string>): (lines: readonly string[]) => string {
  const counts = new Map<string, number>();
  const count = (word: string) => counts.get(word) ?? 0;
  let followsBreak = false;
  for (const line of lines) {
    const words = line.toLowerCase().match(/\p{L}+(?:[-‐]\p{L}+)*/gu) ?? [];
    const isBroken = /\p{L}[-‐\u00AD]$/u.test(line);
    for (const word of words.slice(followsBreak ? 1 : 0, isBroken ? -1 : undefined)) {
      const parts = word.split(/[-‐]/);
      const pairs = parts.slice(1).map((part, at) => `${parts[at]}-${part}`);
      for (const spelling of [...parts, ...pairs]) counts.set(spelling, count(spelling) + 1);
    }
    followsBreak = isBroken;
  }

  function isCompound(first: string, second: string, inChain: boolean): boolean {
    const [start, end] = [first.toLowerCase(), second.toLowerCase()];
    const forms = [end, `${end}s`, end.replace(/s$/, '')];
    const uses = (joint: string) => forms.reduce((sum, form) => sum + count(start + joint + form), 0);
    if (uses('-') !== uses('')) return uses('-') > uses('');
    if (/\p{Ll}$/u.test(first) && /^\p{Lu}/u.test(second)) return !/^Ma?c$/.test(first);
    if (isEnglish(start + end)) return false;
    if (start.length === 1 || (/\p{Lu}$/u.test(first) && /^\p{Ll}/u.test(second))) return true;
    // The list has many short words that are more often syllables.
    const isWord = (word: string) =>
      word.length > 2 && (count(word) > 0 || (word.length > 3 && isEnglish(word)));
    return inChain
      ? [start, end].every(isEnglish) || [start, end].every(isWord)
      : isWord(start) && isWord(end);
  }

  /** `line` with what must come between it and the next. */
  function ending(line: string, next: string): string {
    if (line.endsWith('\u00AD')) return line.slice(0, -1);
    const [last, first] = [line.slice(line.lastIndexOf(' ') + 1), next.split(' ', 1)[0] ?? ''];
    if (continuesAddress(last, first)) return line;
    const [start, end] = [/\p{L}+(?=[-‐]$)/u.exec(last.slice(-60))?.[0], /^\p{L}+/u.exec(first)?.[0]];
    if (start && end) {
      // As in "pre- and post-training".
      if (/^(and|or|to|und|oder) \S+-/.test(next) && !isEnglish((start + end).toLowerCase()))
        return `${line} `;
      // Typesetters break a chain such as "just-in-time" at the hyphens that it has.
      const inChain = /\p{L}-\p{L}/u.test(`${last} ${first}`);
      return isCompound(start, end, inChain) ? line : line.slice(0, -1);
    }
    const isTight =
      /\S[-‐–—/]$/.test(last) || (UNSPACED.test(line.slice(-1)) && UNSPACED.test(next.charAt(0)));
    return isTight ? line : `${line} `;
  }

  return (lines) =>
    lines
      .map((line, at) => {
        const next = lines[at + 1];
        return next === undefined ? line : ending(line, next);
      })
      .join('');
}

function continuesAddress(last: string, first: string): boolean {
  if (/https?:$/.test(last)) return first.startsWith('//');
  const looksLikeRest = /^[\w~%-]+[/._=-]\w|^[\w-]+\/$/.test(first);
  return (
    /(^|\W)(https?:)?\/\/|www\./.test(last) && (/[-_=]$/.test(last) || (/[/.]$/.test(last) && looksLikeRest))
  );
}
