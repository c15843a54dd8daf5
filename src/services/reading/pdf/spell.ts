import type { Run } from './runs.ts';

/** In ems. A gap as wide as this is between two cells, not two words. */
export const CELL_GAP = 1.6;
const WORD_GAP = 0.12;

/** TeX draws an accent and its letter as two glyphs, one over the other. */
const COMBINING: Record<string, string> = {
  '`': '\u0300',
  '´': '\u0301',
  ˆ: '\u0302',
  '^': '\u0302',
  '˜': '\u0303',
  '~': '\u0303',
  '¯': '\u0304',
  '˘': '\u0306',
  '˙': '\u0307',
  '¨': '\u0308',
  '˚': '\u030A',
  '˝': '\u030B',
  ˇ: '\u030C',
  '¸': '\u0327',
  '˛': '\u0328',
};

/** Runs that follow one another at one height. */
interface Piece {
  text: string;
  /** From the text before it, in ems. */
  gap: number;
  level: 'raised' | 'lowered' | 'plain';
}

/** The text of a row of runs, with spaces where they stand apart. */
export function spell(row: Run[], line: Pick<Run, 'baseline' | 'size'>): string {
  const pieces = piecesOf(row, line);
  // Once a row has cells, narrower gaps part cells too.
  const cellGap = pieces.slice(1).some(({ gap }) => gap >= CELL_GAP) ? 1 : CELL_GAP;
  return pieces
    .map((piece, at) => {
      const [before, after] = [pieces[at - 1], pieces[at + 1]];
      const space = piece.gap < WORD_GAP ? '' : piece.gap < cellGap ? ' ' : '\t';
      if (isFraction(piece, after)) return `${space}${bracket(piece.text)}/`;
      if (isFraction(before, piece)) return bracket(piece.text);
      if (piece.level === 'raised' && (at === 0 || !space || /^\d+$/.test(piece.text)))
        return space + superscript(piece.text, space ? '' : (before?.text ?? ''));
      return (piece.level === 'lowered' && !space && /^\p{L}/u.test(piece.text) ? '_' : space) + piece.text;
    })
    .join('')
    .trim();
}

function piecesOf(row: Run[], line: Pick<Run, 'baseline' | 'size'>): Piece[] {
  const pieces: Piece[] = [];
  let before: Run | undefined;
  for (const run of row) {
    // Bold is sometimes made by printing the same text twice.
    if (run.text === before?.text && Math.hypot(run.left - before.left, run.baseline - before.baseline) < 1)
      continue;
    const distance = before ? (run.left - before.right) / line.size : Infinity;
    // A run may end in a space, which its width then includes.
    const gap = before?.text.endsWith(' ') && distance > -0.1 ? Math.max(distance, WORD_GAP) : distance;
    const text = run.text.trimEnd();
    const rise = (line.baseline - run.baseline) / line.size;
    const slack = run.size < line.size * 0.9 ? 0.12 : 0.5;
    const level = rise > slack ? 'raised' : rise < -slack ? 'lowered' : 'plain';
    const last = pieces.at(-1);
    const accented = last && gap < -0.1 && overprint(last.text, text);
    if (last && accented) Object.assign(last, { text: accented, level });
    else if (last?.level === level && gap < 1) last.text += (gap < WORD_GAP ? '' : ' ') + text;
    else pieces.push({ text, gap, level });
    before = run;
  }
  return pieces;
}

function overprint(first: string, second: string): string | null {
  if (first.endsWith('c') && /^(©|◯|\u20DD)/.test(second)) return `${first.slice(0, -1)}©${second.slice(1)}`;
  const [end, start] = [first.slice(-1), second.charAt(0)];
  const [letter, accent] = COMBINING[end] ? [start, COMBINING[end]] : [end, COMBINING[start]];
  if (!accent || !/\p{L}/u.test(letter)) return null;
  return first.slice(0, -1) + (letter.replace('ı', 'i') + accent).normalize() + second.slice(1);
}

/** A power over an index looks the same, but touches its letter. */
const isFraction = (top?: Piece, bottom?: Piece) =>
  bottom?.level === 'lowered' &&
  bottom.gap < -0.2 &&
  (top?.level === 'raised' ? top.gap >= 0.1 : top?.gap === Infinity);

const bracket = (term: string) => (/[\s+−-]/.test(term) ? `(${term})` : term);

/** Neither a power nor the mark of a note may fuse with what it follows: 10^6, corpus[3]. */
function superscript(text: string, before: string): string {
  if (/^(st|nd|rd|th|[^\p{L}\d]+)$/u.test(text) || (before.endsWith('L') && text === 'A')) return text;
  if (/(\d|(?<![\p{L}\d])\p{L}{1,2})$/u.test(before.slice(-3))) return `^${text}`;
  return !before || /^\d[\d,– -]*$/.test(text) ? `[${text}]` : `^${text}`;
}
