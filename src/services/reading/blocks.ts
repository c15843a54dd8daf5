/** What every format is reduced to before it is cut into passages. */
export interface Block {
  /** Code and tables are `lines`: their line breaks and indentation mean something. */
  kind: 'heading' | 'prose' | 'lines';
  text: string;
  page?: number;
  /** The rest of a paragraph that began on the page before. */
  continues?: boolean;
  aside?: Aside;
}

/** What stands outside the running text: a footnote, or a figure or table with its caption. */
export interface Aside {
  kind: 'note' | 'float';
  /** What the text points to it by, such as `3`, `†` or `fig 2`. */
  label: string;
}

/** What a parser makes of a source. */
export interface Parsed {
  title: string | null;
  blocks: Block[];
  pageCount?: number;
  /** Set when the blocks are less than the whole source. */
  shortfall?: { coverage: 'partial' | 'abstract' | 'none'; reason: string };
  leads?: Leads;
}

/** What a source says about where else to look. Addresses are as written, so they may be relative. */
export interface Leads {
  pdf?: string;
  /** A page that only forwards to another. */
  forward?: string;
  /** The title was judged from the type alone, so a catalogue knows better. */
  titleIsGuess?: boolean;
}

export function unreadable(reason: string): Parsed {
  return { title: null, blocks: [], shortfall: { coverage: 'none', reason } };
}

export function lengthOf(pieces: readonly { text: string }[]): number {
  return pieces.reduce((sum, { text }) => sum + text.length, 0);
}
