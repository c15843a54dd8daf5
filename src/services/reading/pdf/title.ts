import { lettersOf } from '../letters.ts';
import { CAPTION, namesSection } from './headings.ts';
import type { Body, Paragraph } from './paragraphs.ts';

/** What programs write into the metadata when nobody gave a title. */
const JUNK =
  /^(untitled|no title|title|paper|main|manuscript|document|presentation|slide|powerpoint presentation|print|layout|draft|template|unknown)\W*\d*$|^microsoft (word|powerpoint)|\.(pdf|docx?|dvi|tex|ps|eps|indd|qxd|pptx?|odt|rtf|fm)$|^(doi:|pii:|arxiv:|https?:)|^\S*[\d_/\\]\S*$|\d\.\.\d|^\P{L}*$/iu;
const LABEL =
  /^((research|original|review) (article|paper|research)|articles?|letters?|open access|contents)$|^(the )?journal of /i;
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
  const firstPage = paragraphs.filter(({ page }) => page === paragraphs[0]?.page);
  const textStart = firstPage.findIndex(({ text, size }) => text.length > 400 && size < body.size * 1.1);
  const displayed = firstPage
    .filter(
      (paragraph, at) =>
        paragraph.size > body.size * (textStart < 0 || at < textStart ? 1.1 : 1.4) ||
        (at < 3 &&
          paragraph.font !== body.font &&
          paragraph.size >= body.size &&
          paragraph.lines.every((line) => line.uniform)),
    )
    .filter(
      ({ text }) =>
        text.length <= MAX_LENGTH &&
        /\p{L}{3}|\p{Lo}{2}/u.test(text) &&
        !LABEL.test(text) &&
        !CAPTION.test(text),
    );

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
  if ((isShared || largest.size <= body.size * 1.1) && (stated || namesSection(largest.text)))
    return { text: stated, confirmed: false };
  const text = textOf(largest).replace(/(\s*([*∗⋆★☆✩†‡,]|\[\d\]))+$/u, '');
  return { text, paragraph: isShared ? undefined : largest, confirmed: false };
}
