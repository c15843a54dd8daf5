import { extractText, getDocumentProxy, getMeta } from 'unpdf';
import type { Parsed } from '../blocks.ts';

export async function parsePdf(bytes: Uint8Array, _maxPages: number): Promise<Parsed> {
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  const { text, totalPages } = await extractText(pdf);
  const { info } = await getMeta(pdf);
  const blocks = text.map((page, index) => ({
    kind: 'prose' as const,
    text: page.replace(/\s+/g, ' '),
    page: index + 1,
  }));
  return { title: info.Title ?? null, blocks, pageCount: totalPages };
}
