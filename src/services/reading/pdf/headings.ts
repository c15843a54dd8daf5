import { sameSize } from './measure.ts';
import { type Body, isLaidOut, type Paragraph } from './paragraphs.ts';

const USUAL_NAMES =
  'abstract|introduction|background|related work|(materials and )?methods|results|discussion|conclusions?|limitations|' +
  'acknowledge?ments?|references|bibliography|literature cited|works cited|appendix|appendices|supplementary materials?';
const NUMBER = String.raw`(?:(?:\d{1,2}|[A-Z])(?:\.?\d{1,2}){0,1}(?:\.\d{1,2}){0,3}\.?|[IVX]+\.)\s`;
const USUAL = new RegExp(`^(?:${NUMBER})?(?:${USUAL_NAMES})[.:]?$`, 'i');
const NUMBERED = new RegExp(
  String.raw`^(?:${NUMBER}|(?:Appendix|APPENDIX|Chapter|CHAPTER)\s)\W?[\p{L}\d]`,
  'u',
);

export const CAPTION =
  /^(Fig(ure|\.)?|FIG(URE|\.)?|Table|TABLE|Tab\.|Algorithm|Listing|Abbildung|Tabelle|[图表図])\s*[A-Z]?\.?[\dIVX]+(\.\d+)*[a-z]?\s*([:|—–]|\.(?!\d)|\s\p{Lu}|$)/u;
/** Many styles open the abstract's own paragraph with its name. */
export const RUN_IN_ABSTRACT = /^(Abstract|ABSTRACT)(?:\s?[.:—–-]\s?|\s(?=\p{Lu}\p{Ll}*\s\p{Ll}))/u;

const MAX_LINES = 3;
const MAX_LENGTH = 160;

export const namesSection = (text: string) => USUAL.test(closeUp(text)) || /^\d+(\.\d+)*\.?\s/.test(text);

/** Letter-spaced capitals arrive as "A B S T R A C T". */
export const closeUp = (text: string) =>
  /^(\p{L} ){4,}\p{L}$/u.test(text) ? text.replaceAll(' ', '') : text;

/**
 * A number or a usual name makes a heading certain. Other headings are known by sharing the type of a
 * certain one, or by standing out above prose.
 */
export function headingsOf(paragraphs: Paragraph[], body: Body): Set<Paragraph> {
  const isProse = (paragraph?: Paragraph) =>
    paragraph !== undefined &&
    paragraph.size > body.size * 0.78 &&
    paragraph.size < body.size * 1.06 &&
    paragraph.text.length > 50 &&
    !CAPTION.test(paragraph.text) &&
    !paragraph.lines.every((line) => isLaidOut(line, body));
  // In a table of contents, a figure or a table, what follows is more of the same.
  const leadsToProse = (at: number, reach: number) => paragraphs.slice(at + 1, at + 1 + reach).some(isProse);

  const certain = paragraphs.filter((paragraph, at) => {
    const text = closeUp(paragraph.text);
    const stands = standsOut(paragraph, body);
    if (USUAL.test(text) && /^[\p{Lu}\d]/u.test(text)) {
      return paragraph.size > body.size * 1.06 || leadsToProse(at, stands ? 2 : 1);
    }
    return stands && NUMBERED.test(text) && (paragraph.size > body.size * 1.06 || leadsToProse(at, 3));
  });
  const types = new Set(certain.filter((heading) => standsOut(heading, body)).map(typeOf));
  // Names and addresses under the title stand out too.
  const opening = paragraphs.findIndex(
    ({ text, page }) => page > 1 || RUN_IN_ABSTRACT.test(text) || USUAL.test(closeUp(text)),
  );
  const isPaper = paragraphs[opening]?.page === 1;

  const headings = new Set(certain);
  for (let at = paragraphs.length - 1; at >= 0; at--) {
    const [paragraph, next] = [paragraphs[at], paragraphs[at + 1]];
    if (!paragraph || !next || !standsOut(paragraph, body) || /^\P{L}*\p{Ll}|[.:]$/u.test(paragraph.text))
      continue;
    if (isPaper && at < opening) continue;
    const isProminent = paragraph.size > body.size * 1.06 || types.has(typeOf(paragraph));
    const opensProse =
      isProse(next) && /^\P{L}*[\p{Lu}\p{Lo}]/u.test(next.text) && next.font !== paragraph.font;
    if (isProminent ? isProse(next) || headings.has(next) : opensProse && sameSize(paragraph, body))
      headings.add(paragraph);
  }
  return headings;
}

const typeOf = ({ font, size }: Paragraph) => `${font} ${size}`;

/** Short, made of words, and set differently from the running text. */
function standsOut({ lines, text, size, font }: Paragraph, body: Body): boolean {
  if (lines.length > MAX_LINES || text.length > MAX_LENGTH || size < body.size * 0.78) return false;
  if (lines.some((line) => isLaidOut(line, body)) || CAPTION.test(text)) return false;
  if (!/\p{L}{3}|\p{Lo}{2}/u.test(text) || /[=@{}]|[,;]$|\. ?\. ?\. ?\./.test(text)) return false;
  if (size > body.size * 1.06) return true;
  const isCapitals = /\p{Lu}{4}/u.test(text) && !/[\p{Ll}\p{Lo}]/u.test(text);
  return isCapitals || (font !== body.font && lines.every((line) => line.uniform));
}
