const SIGNIFICANT = /[\p{L}\p{N}]|(?<=\d)\.(?=\d)/gu;

/** Letters and digits alone, each with where it stood, so that typography cannot hide a match. */
function skeletonOf(text: string): { letters: string; spans: [start: number, end: number][] } {
  let letters = '';
  const spans: [number, number][] = [];
  for (const { 0: character, index } of text.matchAll(SIGNIFICANT)) {
    const folded = character.normalize('NFKC').toLowerCase();
    letters += folded;
    for (let unit = 0; unit < folded.length; unit++) spans.push([index, index + character.length]);
  }
  return { letters, spans };
}

export function lettersOf(text: string): string {
  return (text.match(SIGNIFICANT) ?? []).join('').normalize('NFKC').toLowerCase();
}

/** The words of `quote` as `text` itself writes them, or null if it does not hold them. */
export function findQuote(text: string, quote: string): string | null {
  const wanted = lettersOf(quote);
  if (!wanted || !lettersOf(text).includes(wanted)) return null;
  const { letters, spans } = skeletonOf(text);
  const at = letters.indexOf(wanted);
  const [first, last] = [spans[at], spans[at + wanted.length - 1]];
  if (!first || !last) return null;
  const closing = /^[%)\]]*[.!?。！？]?/.exec(text.slice(last[1]))?.[0] ?? '';
  return text.slice(first[0], last[1]) + closing;
}
