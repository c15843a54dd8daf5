import { type Body, isLaidOut, isLarger, isSetApart } from './body.ts';
import { isTable, type Paragraph } from './paragraphs.ts';

const USUAL_NAMES =
  'abstract|introduction|background|related work|(materials and )?methods|results|discussion|conclusions?|limitations|' +
  'acknowledge?ments?|references|bibliography|literature cited|works cited|appendix|appendices|supplementary materials?';
const NUMBER = String.raw`(?:(?:\d{1,2}|[A-Z]\d?)(?:\.\d{1,2}){0,4}\.?|[IVX]+\.)\s`;
const USUAL = new RegExp(`^(?:${NUMBER})?(?:${USUAL_NAMES})[.:]?$`, 'i');
const NUMBERED = new RegExp(
  String.raw`^(?:${NUMBER}|(?:Appendix|APPENDIX|Chapter|CHAPTER)\s)\W?[\p{L}\d]`,
  'u',
);

export const CAPTION =
  /^(Fig(ure|\.)?|FIG(URE|\.)?|Table|TABLE|Tab\.|Algorithm|Listing|Abbildung|Tabelle|[图表図])\s*[A-Z]?\.?[\dIVX]+(\.\d+)*[a-z]?\s*([:|—–]|\.(?!\d)|\s\p{Lu}|$)/u;
/** Many styles open the abstract's own paragraph with its name. */
export const RUN_IN_ABSTRACT = /^(Abstract|ABSTRACT)(?:\s?[.:—–-]\s?|\s(?=\p{Lu}\p{Ll}*\s\p{Ll}))/u;

/** Sentences, labels, code and output begin or end in ways that a heading does not. */
const UNLIKE_HEADING =
  /^[^\p{Lu}\p{Lo}“"‘¿]|[.:]$|[|~=@{}]|\w\(|[\w)]{3}\. |^K(ey ?words|EY ?WORDS)\b.*:|\d\.\d+$/u;
const BYLINE = /[†‡∗*^[]|,.*,|\b(19|20)\d\d\b/;

const MAX_LINES = 3;
const MAX_LENGTH = 160;

export const namesSection = (text: string) => USUAL.test(closeUp(text)) || /^\d+(\.\d+)*\.?\s/.test(text);

/** Letter-spaced capitals arrive as "A B S T R A C T". */
export const closeUp = (text: string) =>
  /^(\p{L} ){4,}\p{L}$/u.test(text) ? text.replaceAll(' ', '') : text;

/**
 * A number or a usual name makes a heading all but certain. Any other must stand out directly above
 * prose or above another heading, which a table's header and a figure's labels do not.
 */
export function headingsOf(paragraphs: Paragraph[], body: Body): Set<Paragraph> {
  const leadsToProse = (at: number, reach: number) =>
    paragraphs.slice(at + 1, at + 1 + reach).some((next) => isProse(next, body));
  const headings = new Set(
    paragraphs.filter((paragraph, at) => {
      const text = closeUp(paragraph.text);
      const isUsual = USUAL.test(text) && /^[\p{Lu}\d]/u.test(text);
      if (!standsOut(paragraph, body)) return isUsual && leadsToProse(at, 1);
      // A numbered footnote looks the same, but ends its column.
      const isFoot =
        paragraph.size < body.size * 0.94 &&
        paragraphs.slice(at + 1, at + 4).find((next) => next.turned || next.size > paragraph.size)?.turned;
      return (
        (isUsual || (NUMBERED.test(text) && !isFoot)) && (isLarger(paragraph, body) || leadsToProse(at, 3))
      );
    }),
  );
  const types = new Set([...headings].filter((heading) => standsOut(heading, body)).map(typeOf));
  // Names and addresses under the title stand out too.
  const opening = paragraphs.findIndex(
    (paragraph) => paragraph.page > 1 || headings.has(paragraph) || paragraph.text.length > 2 * MAX_LENGTH,
  );
  const start = paragraphs[opening];
  const isPaper = start?.page === 1 && (headings.has(start) || RUN_IN_ABSTRACT.test(start.text));

  for (const [at, paragraph] of [...paragraphs.entries()].reverse()) {
    const next = paragraphs[at + 1];
    if (!next || !standsOut(paragraph, body) || UNLIKE_HEADING.test(paragraph.text)) continue;
    const isKnownType = types.has(typeOf(paragraph));
    if (at < opening && (BYLINE.test(paragraph.text) || (isPaper && (!isKnownType || headings.has(next)))))
      continue;
    const isProminent = isLarger(paragraph, body) || isKnownType;
    const opensProse =
      isProse(next, body) && next.font !== paragraph.font && !/^\P{L}*\p{Ll}/u.test(next.text);
    if (
      isProminent
        ? leadsToProse(at, 1) || headings.has(next)
        : opensProse && paragraph.size > body.size * 0.88
    ) {
      headings.add(paragraph);
      types.add(typeOf(paragraph));
    }
  }
  return headings;
}

const typeOf = ({ font, size }: Paragraph) => `${font} ${size}`;

const isLegible = ({ size, text }: Paragraph, body: Body) => size > body.size * 0.78 && !CAPTION.test(text);

const isProse = (paragraph: Paragraph, body: Body) =>
  isLegible(paragraph, body) &&
  !isLarger(paragraph, body) &&
  paragraph.text.length > 50 &&
  !isTable(paragraph, body);

/** Short, made of words, and set differently from the running text. */
function standsOut(paragraph: Paragraph, body: Body): boolean {
  const { lines, text } = paragraph;
  if (lines.length > MAX_LINES || text.length > MAX_LENGTH || !isLegible(paragraph, body)) return false;
  if (lines.some((line) => isLaidOut(line, body))) return false;
  if (!/\p{L}{3}|\p{Lo}{2}/u.test(closeUp(text)) || /[,;]$|(\. ?){4}/.test(text)) return false;
  const isCapitals = /\p{Lu}{4}/u.test(text) && !/[\p{Ll}\p{Lo}]/u.test(text);
  return isLarger(paragraph, body) || isCapitals || lines.every((line) => isSetApart(line, body));
}
