import { Readability } from '@mozilla/readability';
import type { Parsed } from '../blocks.ts';
import { parseDocument } from './dom.ts';
import { toBlocks } from './to-blocks.ts';

export function parseHtml(html: string, _url?: string): Parsed {
  const article = new Readability(parseDocument(html), { serializer: (node) => node as Element }).parse();
  return { title: article?.title ?? null, blocks: article?.content ? toBlocks(article.content) : [] };
}
