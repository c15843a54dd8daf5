import type { Parsed } from '../blocks.ts';
import { bodyOf } from './body.ts';
import { flow, wordsOf } from './flow.ts';
import { withoutFurniture } from './furniture.ts';
import { headingsOf } from './headings.ts';
import type { Line } from './lines.ts';
import { inColumnOrder } from './order.ts';
import { paragraphsOf } from './paragraphs.ts';
import type { Sheet } from './runs.ts';
import { titleOf } from './title.ts';
import { createJoiner, mendLigatures } from './words.ts';

/** A PDF holds only glyphs and their places. Its paragraphs, headings and title are inferred from those. */
export function readLayout(printed: Sheet<Line>[], metadataTitle: string): Parsed {
  const body = bodyOf(printed);
  const sheets = withoutFurniture(printed, body.size).map((sheet) => ({
    ...sheet,
    items: inColumnOrder(sheet.items).map((line) => ({ ...line, text: mendLigatures(line.text) })),
  }));
  const join = createJoiner(sheets.flatMap(({ items }) => items.map(({ text }) => text)));
  const all = sheets.flatMap((sheet) => paragraphsOf(sheet, body));
  const title = titleOf(metadataTitle, all, body, (paragraph) => join(wordsOf(paragraph)));
  const paragraphs = all.length > 1 ? all.filter((paragraph) => paragraph !== title.paragraph) : all;
  const blocks = flow({ paragraphs, headings: headingsOf(paragraphs, body), body, join });
  return { title: title.text, blocks, leads: { titleIsGuess: !title.confirmed } };
}
