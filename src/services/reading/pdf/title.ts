import { lettersOf } from '../letters.ts';
import { type Body, isLarger, isSetApart } from './body.ts';
import { CAPTION, namesSection } from './headings.ts';
import type { Paragraph } from './paragraphs.ts';

/** What programs write into the metadata when nobody gave a title. */
const JUNK =
  /^(untitled|no title|title|paper|main|manuscript|document|presentation|slide|powerpoint presentation|print|layout|draft|template|unknown)\W*\d*$|^microsoft (word|powerpoint)|\.(pdf|docx?|dvi|tex|ps|eps|indd|qxd|pptx?|odt|rtf|fm)$|^(doi:|pii:|arxiv:|https?:)|^\S*[\d_/\\]\S*$|\d\.\.\d|^\P{L}*$/iu;
const LABEL =
  /^((research|original|review) (article|paper|research)|articles?|letters?|open access|contents)$|^(the )?(journal|proceedings) of |^\S*\d{4}\S*$/i;
const MAX_LENGTH = 300;

export interface Title {
  text: string | null;
  /** Where it is printed, which is then no part of the body. */
  paragraph?: Paragraph;
  /** The metadata and the print agree. */
  confirmed: boolean;
}

/** The metadata is often empty, or left over from a template, so the first page has the last word. */
export function titleOf(
  metadata: string,
  paragraphs: Paragraph[],
  body: Body,
  textOf: (paragraph: Paragraph) => string,
): Title {
  const displayed = displayedOnFirstPage(paragraphs, body);
  const letters = lettersOf(metadata);
  const matching = displayed.find(({ text }) => {
    const printed = lettersOf(text).replace(/\d$/, '');
    return (
      printed === letters ||
      (letters.startsWith(printed) && printed.length > Math.min(10, letters.length - 2))
    );
  });
  if (matching) return { text: metadata, paragraph: matching, confirmed: true };

  const stated = JUNK.test(metadata) ? null : metadata;
  const [largest] = displayed.toSorted((a, b) => b.size - a.size);
  if (!largest) return { text: stated, confirmed: false };
  // Type that the sections share makes it the first of them.
  const isShared = paragraphs.some(
    (other) => other !== largest && other.size === largest.size && other.font === largest.font,
  );
  if ((isShared || !isLarger(largest, body)) && (stated || namesSection(largest.text)))
    return { text: stated, confirmed: false };
  const text = textOf(largest).replace(/(\s*([*∗⋆★☆✩†‡,]|\[\d\]))+$/u, '');
  return { text, paragraph: isShared ? undefined : largest, confirmed: false };
}

function displayedOnFirstPage(paragraphs: Paragraph[], body: Body): Paragraph[] {
  const firstPage = paragraphs.filter(({ page }) => page === paragraphs[0]?.page);
  const textStart = firstPage.findIndex(
    (paragraph) => paragraph.text.length > 400 && !isLarger(paragraph, body),
  );
  return firstPage.filter((paragraph, at) => {
    const { text, size, lines } = paragraph;
    if (text.length > MAX_LENGTH || !/\p{L}{3}|\p{Lo}{2}/u.test(text)) return false;
    if (LABEL.test(text) || CAPTION.test(text)) return false;
    // Once the text has begun, only very large type is more than a section's heading.
    if (textStart >= 0 && at > textStart) return size > body.size * 1.4;
    return (
      isLarger(paragraph, body) ||
      (at < 3 && size >= body.size && lines.every((line) => isSetApart(line, body)))
    );
  });
}
