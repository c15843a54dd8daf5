import type { Aside } from '../blocks.ts';
import { floatsNamedIn } from '../sections.ts';
import type { Body } from './body.ts';
import { CAPTION } from './headings.ts';
import { isScrap, isTable, type Paragraph } from './paragraphs.ts';

const SYMBOL = /^[∗*†‡]/;
const BIBLIOGRAPHY = /(references|bibliography|cited)\W*$/i;
/** In shares of the running text's size. Type as small as `TINY` is lettering inside a figure. */
const SMALL = 0.94;
const TINY = 0.65;

/** The paragraphs that stand outside the running text: footnotes, and figures and tables with their captions. */
export function asidesOf(paragraphs: Paragraph[], headings: Set<Paragraph>, body: Body) {
  const asides = new Map<Paragraph, Aside>();
  const isNote = ({ size, text, lines }: Paragraph) =>
    size < body.size * SMALL && (lines[0]?.marked === true || SYMBOL.test(text));
  const isCaption = ({ size, text }: Paragraph) => size > body.size * TINY && CAPTION.test(text);
  const isContent = (paragraph: Paragraph) =>
    paragraph.size <= body.size * TINY ||
    (!paragraph.lines.some(({ monospace }) => monospace) &&
      (isTable(paragraph, body) || (isScrap(paragraph) && !paragraph.full)));

  /** Gives the float the unbroken run of its parts on one side of its caption. */
  function claim(captionAt: number, step: 1 | -1, float: Aside, belongs: (part: Paragraph) => boolean) {
    for (let at = captionAt + step; ; at += step) {
      const part = paragraphs[at];
      if (!part || part.page !== paragraphs[captionAt]?.page) return;
      if (headings.has(part) || isCaption(part) || !belongs(part)) return;
      asides.set(part, float);
    }
  }

  let heading = '';
  let followsText = false;
  for (const [at, paragraph] of paragraphs.entries()) {
    const { text, size } = paragraph;
    if (headings.has(paragraph)) {
      heading = text;
      followsText = false;
    } else if (isCaption(paragraph)) {
      const float: Aside = { kind: 'float', label: floatsNamedIn(text)[0] ?? text };
      asides.set(paragraph, float);
      // Cells may be whole sentences in small type, but so are references.
      const isSmall = (part: Paragraph) =>
        part.size < Math.min(size, body.size) * SMALL && !BIBLIOGRAPHY.test(heading) && !isTable(part, body);
      claim(
        at,
        -1,
        float,
        (part) => !asides.has(part) && !isNote(part) && (isContent(part) || isSmall(part)),
      );
      const hasContent = asides.get(paragraphs[at - 1] ?? paragraph) === float && at > 0;
      claim(at, 1, float, (part) => (isNote(part) ? SYMBOL.test(part.text) : !hasContent && isContent(part)));
    } else if (!isNote(paragraph)) {
      followsText = true;
    } else if (!asides.has(paragraph) && (followsText || !BIBLIOGRAPHY.test(heading))) {
      // Some journals number their references as others do their notes.
      asides.set(paragraph, { kind: 'note', label: /^\[(\w+)\]/.exec(text)?.[1] ?? text.charAt(0) });
    }
  }
  return asides;
}
