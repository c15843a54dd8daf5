import { getResolvedPDFJS } from 'unpdf';
import type { PDFPageProxy } from 'unpdf/pdfjs';

import { groupBy, median } from './measure.ts';

type TextItem = Extract<
  Awaited<ReturnType<PDFPageProxy['getTextContent']>>['items'][number],
  { str: string }
>;

/** Text that was drawn in one go. Points, from the top left corner as the text is read. */
export interface Run {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** Tells fonts apart, and says nothing else of them. */
  font: string;
  monospace: boolean;
}

/** The text of a page that runs in one direction. */
export interface Sheet<Item> {
  page: number;
  height: number;
  items: Item[];
}

/** Less sideways text than this is a stamp in the margin or the label of an axis. More is a turned table. */
const MIN_SIDEWAYS_LENGTH = 400;

export async function sheetsOf(page: PDFPageProxy): Promise<Sheet<Run>[]> {
  const { items, styles } = await page.getTextContent();
  const texts = items.filter((item) => 'str' in item).filter(({ str }) => str.trim());
  const rightToLeft = lengthOf(texts.filter(({ dir }) => dir === 'rtl')) > lengthOf(texts) / 2;
  const fixedPitch = new Set(
    groupBy(texts, ({ fontName }) => fontName)
      .filter(hasFixedPitch)
      .map(([item]) => item?.fontName),
  );
  const angleOf = ({ transform: [a, b], dir }: TextItem) =>
    (Math.round((Math.atan2(b, a) * 18) / Math.PI) * 10 + (dir === 'ttb' ? 270 : 360)) % 360;

  const directions = [0, 90, 180, 270].map((rotation) => ({
    viewport: page.getViewport({ scale: 1, rotation }),
    texts: texts.filter((item) => angleOf(item) === rotation),
  }));
  return directions
    .sort((a, b) => lengthOf(b.texts) - lengthOf(a.texts))
    .filter(({ texts }, rank) => rank === 0 || lengthOf(texts) >= MIN_SIDEWAYS_LENGTH)
    .map(({ viewport, texts }) => ({
      page: page.pageNumber,
      height: viewport.height,
      items: texts.map(({ str, transform: [, , c, d, x, y], width, height, dir, fontName }) => {
        const [start, baseline] = viewport.convertToViewportPoint(x, y);
        const length = dir === 'ttb' ? height : width;
        // Mirrored, Arabic and Hebrew pages follow the same rules of layout as the others.
        const left = rightToLeft ? viewport.width - start - length : start;
        const size = Math.round(Math.hypot(c, d) * 10) / 10 || 1;
        const monospace = styles[fontName]?.fontFamily === 'monospace' || fixedPitch.has(fontName);
        return { text: str, left, right: left + length, baseline, size, font: fontName, monospace };
      }),
    }));
}

const lengthOf = (items: { str: string }[]) => items.reduce((sum, { str }) => sum + str.length, 0);

/** Many fonts for code do not declare it, but all their words have the same width per letter. */
function hasFixedPitch(items: TextItem[]): boolean {
  const pitches = new Map(
    items
      .filter(({ str }) => /[a-z]{3}/.test(str))
      .map(({ str, width, height }) => [str, width / height / str.length]),
  );
  const middle = median([...pitches.values()]);
  const alike = [...pitches.values()].filter((pitch) => Math.abs(pitch - middle) < 0.001);
  return middle > 0.49 && alike.length >= Math.max(3, pitches.size * 0.7);
}

/** A picture is a unit square, scaled. That shows in the page's instructions without decoding the picture. */
export async function isCoveredByPicture(page: PDFPageProxy): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const { width, height } = page.getViewport({ scale: 1 });
  return fnArray.some((operator, index) => {
    if (operator !== OPS.transform) return false;
    const [a, b, c, d] = argsArray[index];
    return Math.abs(a * d - b * c) > (width * height) / 2;
  });
}
