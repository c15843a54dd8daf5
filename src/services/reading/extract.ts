import type { Reading } from '../../core/reading.ts';
import { assemble } from './assemble.ts';
import { type Leads, lengthOf, type Parsed, unreadable } from './blocks.ts';
import { decode } from './decode.ts';
import { type Limits, tooMuchText } from './limits.ts';
import { isPdf, looksBinary, looksLikeHtml, whyForeign } from './sniff.ts';

export interface Material {
  bytes: Uint8Array;
  /** The file's name or the page's address: the title of last resort. */
  name: string;
  contentType?: string | null;
  /** Absent for a file. */
  url?: string;
}

export interface Extraction {
  reading: Reading;
  leads: Leads;
}

/** Turns bytes of any kind into a reading. This is the slow part, which the product runs in a thread. */
export async function extract(material: Material, limits: Limits): Promise<Extraction> {
  let parsed = await parse(material, limits);
  if (lengthOf(parsed.blocks) > limits.maxCharacters) parsed = tooMuchText(limits);
  return { reading: assemble(parsed, material.name), leads: parsed.leads ?? {} };
}

// Each parser is loaded when first needed, so that a page does not wait for the PDF library.
async function parse({ bytes, name, contentType, url }: Material, limits: Limits): Promise<Parsed> {
  if (isPdf(bytes)) return (await import('./pdf/index.ts')).parsePdf(bytes, limits);
  const foreign = whyForeign(bytes);
  if (foreign) return unreadable(foreign);

  const text = decode(bytes, contentType);
  if (!text.trim()) return unreadable('it is empty');
  if (looksBinary(text)) return unreadable('it is not a PDF, a web page or text');
  if (looksLikeHtml(text, contentType ?? name)) return (await import('./html/index.ts')).parseHtml(text, url);
  if (text.length > limits.maxCharacters) return tooMuchText(limits);
  return (await import('./text/index.ts')).parseText(text, { name, fetched: url !== undefined });
}
