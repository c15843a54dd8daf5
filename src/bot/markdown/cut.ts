/** How far past its room `findCut` may look: one code point. */
export const LOOKAHEAD = 2;

// Best first. A cut within a line never comes before what could then read as a fence.
const BREAKS = [
  /\n[ \t\r]*\n/g,
  /\n/g,
  /(?:[.!?…]["'”’)*_]{0,3} |[。！？])(?=[^\s`~])/g,
  /[ \t](?=[^\s`~]|`[^`])/g,
];

const graphemes = new Intl.Segmenter();

/** The shortest piece that may be cut off. It bounds the number of pieces. */
export function leastCut(room: number): number {
  return Math.ceil((room * 2) / 3);
}

/** How much to take from the start of `text`: up to a paragraph, line, sentence, word or grapheme. */
export function findCut(text: string, room: number): number {
  const least = leastCut(room);
  const stretch = text.slice(least, room + LOOKAHEAD);
  for (const pattern of BREAKS) {
    const ends = [...stretch.matchAll(pattern)].map((match) => least + match.index + match[0].length);
    const end = ends.findLast((candidate) => candidate <= room);
    if (end) return end;
  }
  const segments = graphemes.segment(text.slice(0, room + LOOKAHEAD));
  for (let end = room; end >= least; end--) {
    if (/[\s`~]/.test(text.charAt(end))) continue;
    end = segments.containing(end)?.index ?? end;
    if (end >= least) return end;
  }
  return /[\uDC00-\uDFFF]/.test(text.charAt(room)) ? room - 1 : room;
}
