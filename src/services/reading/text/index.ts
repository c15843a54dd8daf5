import { marked } from 'marked';
import type { Parsed } from '../blocks.ts';
import { parseDocument } from '../html/dom.ts';
import { toBlocks } from '../html/to-blocks.ts';

export function parseText(text: string, _origin: { name: string; fetched: boolean }): Parsed {
  const blocks = toBlocks(parseDocument(marked.parse(text, { async: false })).body);
  return { title: blocks.find(({ kind }) => kind === 'heading')?.text ?? null, blocks };
}
