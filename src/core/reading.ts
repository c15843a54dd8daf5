/** A link as the user gave it, reduced to what it points at. */
export interface Link {
  /** Equal for every way of writing one source: `arxiv:1706.03762`, `doi:10.1000/x`, `url:example.org/a`. */
  identity: string;
  /** The address to show and to fetch. */
  url: string;
}

export interface Passage {
  text: string;
  /** From 1, as a PDF viewer counts. Null where the source has no pages. */
  page: number | null;
  /** The nearest heading above it, such as `3.2 Training`. For a note or figure, the one that cites it. */
  section: string | null;
}

export type Coverage = 'full' | 'partial' | 'abstract' | 'none';

export interface Reading {
  /** The source's own title; failing that, its file name or address. */
  title: string;
  coverage: Coverage;
  /** Unless coverage is full, why: a clause that can follow a colon, such as `the site asks for a captcha`. */
  reason: string | null;
  /** Plain text of the body, paragraphs separated by blank lines. */
  text: string;
  /** The same text in reading order, in pieces of about a paragraph that never span two pages. */
  passages: Passage[];
  pageCount: number | null;
  /** Set when reading showed the source to be known by a better identity, as when a short link leads to arXiv. */
  canonical?: Link;
}

/** Whatever goes wrong with a source comes back as coverage `none` with a reason. Only an abort rejects. */
export interface Reader {
  readLink(link: Link, signal?: AbortSignal): Promise<Reading>;
  readFile(file: { name: string; bytes: Uint8Array }, signal?: AbortSignal): Promise<Reading>;
}

export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;
