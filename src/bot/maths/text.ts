import { escapeMarkdown, oneLine } from '../../core/text.ts';
import { asFenced } from '../markdown/indented.ts';
import { type Formula, type Piece, scan } from './scan.ts';
import { toUnicode } from './unicode.ts';

/** An equation's text must fit a message too, in case its picture cannot be sent. */
const MAX_EQUATION_TEXT = 1500;

/** Markdown, and the display equation that follows it. */
export interface Passage {
  body: string;
  equation?: string;
}

/** Markdown with every formula as Unicode. In a text that is not whole, an unfinished one stays as it is. */
export function mathsAsText(markdown: string, isWhole = true): string {
  // With the formulas between them gone, two other dollar signs could pass for one in a stream.
  const settled = ({ raw }: Piece) => raw.replace(/\\.|\$/gs, (mark) => (mark === '$' ? '\\$' : mark));
  return scan(markdown, isWhole)
    .map((piece) => (piece.kind === 'text' && !isWhole ? settled(piece) : pieceAsText(piece)))
    .join('');
}

/** Discord knows no indented code, and once a text is cut, a list item's indent looks the same. */
export function withCodeFenced(markdown: string, isWhole = true): string {
  return scan(markdown, isWhole)
    .map((piece) => (piece.kind === 'indented' ? asFenced(piece) : piece.raw))
    .join('');
}

/** Cuts Markdown at its first `most` display equations. All other formulas become text. */
export function splitAtEquations(markdown: string, most: number): Passage[] {
  const passages: Passage[] = [];
  const pieces = scan(markdown);
  let body = '';
  for (const [index, piece] of pieces.entries()) {
    const after = pieces[index + 1];
    if (piece.kind === 'formula' && passages.length < most && canBePicture(piece, after)) {
      // A bullet or a full stop would be left alone on its line.
      passages.push({ body: body.replace(/(^|\n)[ \t]*[-*+] +$/, '$1'), equation: piece.tex });
      if (after) after.raw = after.raw.replace(/^[.,;]/, '');
      body = '';
    } else {
      body += pieceAsText(piece);
    }
  }
  return [...passages, { body }];
}

/** A display equation as Markdown. TeX that text cannot say shows as code. */
export function equationAsText(tex: string): string {
  return formulaAsText({ tex, isDisplay: true, lead: '' });
}

/** For the last step to a platform that reads no mathematics, where an escape would only spoil an address. */
export function withBareDollars(markdown: string): string {
  if (!markdown.includes('\\$')) return markdown;
  const bare = (text: string) => text.replace(/\\./gs, (mark) => (mark === '\\$' ? '$' : mark));
  return scan(markdown)
    .map(({ kind, raw }) => (kind === 'text' || kind === 'indented' ? bare(raw) : raw))
    .join('');
}

export function pieceAsText(piece: Piece): string {
  return piece.kind === 'formula' ? formulaAsText(piece) : piece.raw;
}

function formulaAsText({ tex, isDisplay, lead }: Omit<Formula, 'kind' | 'raw'>): string {
  const rows = toUnicode(tex, isDisplay)?.split('\n');
  if (!rows) return `\`${oneLine(tex)}\``;
  const hasOwnLine = isDisplay && /^[\s>]*$/.test(lead);
  return rows.map(escapeMarkdown).join(hasOwnLine ? `\n${lead}` : '; ');
}

/** A message can only end in a picture, so that would tear a sentence, a quotation or a table. */
function canBePicture({ tex, isDisplay, lead }: Formula, after: Piece | undefined): boolean {
  const endsLine = !after || /^[.,;]?[ \t\r]*\n|^[.,;]?$/.test(after.raw);
  return isDisplay && endsLine && !/^\s*[>|]/.test(lead) && equationAsText(tex).length <= MAX_EQUATION_TEXT;
}
