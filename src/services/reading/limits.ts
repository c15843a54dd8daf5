import { MAX_SOURCE_BYTES } from '../../core/reading.ts';
import { unreadable } from './blocks.ts';

/** docs/reading.md states these. */
export const LIMITS = {
  maxBytes: MAX_SOURCE_BYTES,
  maxPages: 2000,
  maxCharacters: 20_000_000,
  maxRedirects: 10,
  silenceMs: 20_000,
  downloadMs: 180_000,
  pdfParseMs: 300_000,
  pageParseMs: 60_000,
  heapMb: 1024,
  arxivGapMs: 3000,
};

export type Limits = typeof LIMITS;

export const tooMuchText = ({ maxCharacters }: Limits) =>
  unreadable(`it has more text than the limit of ${maxCharacters.toLocaleString('en')} characters`);
