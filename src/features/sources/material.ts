import { asc, eq } from 'drizzle-orm';
import type { Context } from '../../core/context.ts';
import { estimateTokens } from '../../core/model.ts';
import type { Passage } from '../../core/reading.ts';
import { shorten } from '../../core/text.ts';
import type { Citation } from '../../db/schema/concepts.ts';
import { passages } from '../../db/schema/sources.ts';
import {
  buildKeywordIndex,
  findQuote,
  type KeywordIndex,
  lettersOf,
  nearest,
  sentencesOf,
} from '../search/index.ts';
import { type Source, sourcesOf } from './sources.ts';

export interface SourcePassage extends Passage {
  sourceId: string;
  /** Set where the task has several sources. */
  sourceTitle?: string;
}

/** Everything that a task's sources say, ready to be searched. */
export interface Material {
  /** The main source first: the earliest of those that could be read. */
  sources: Source[];
  passages: SourcePassage[];
  /** Best first. Reference lists come last, since their titles match almost anything. */
  search(query: [text: string, weight: number][]): SourcePassage[];
  /** Where the sources hold these very words, if they do. */
  locate(quote: string): Citation | null;
}

interface Indexed {
  passages: SourcePassage[];
  letters: string[];
  index: KeywordIndex;
}

const MAX_QUOTE_LENGTH = 400;
const LABEL_TOKENS = 20;
const CACHED_TASKS = 16;
const BACK_MATTER =
  /^[\d.\s]*(references?|bibliography|works cited|literature cited|acknowledge?ments?)\s*$/i;

/** By the sources' ids and revisions, least recently used first. */
const cache = new Map<string, Indexed>();

export const isBackMatter = (passage: Passage) => BACK_MATTER.test(passage.section ?? '');

export function cite({ text: _, ...place }: SourcePassage, quote: string): Citation {
  return { ...place, quote: shorten(quote, MAX_QUOTE_LENGTH) };
}

/** The sentence of a passage that has most to do with `wanted`. */
export function citeNearest(passage: SourcePassage, wanted: string): Citation {
  return cite(passage, nearest(sentencesOf(passage.text), wanted) ?? passage.text);
}

/** Such as `p. 4, §3.2 Training`. Empty where the source has neither pages nor headings. */
export function placeOf({ sourceTitle, page, section }: Omit<Citation, 'quote'>): string {
  return [
    sourceTitle && shorten(sourceTitle, 50),
    page && `p. ${page}`,
    section && shorten(section, 60).replace(/^\d/, '§$&'),
  ]
    .filter(Boolean)
    .join(', ');
}

/** As many of the passages as fit in `tokens`, the earlier in the list the likelier, put in reading order. */
export function fitPassages(material: Material, wanted: SourcePassage[], tokens: number): SourcePassage[] {
  const chosen = new Set<SourcePassage>();
  let left = tokens;
  for (const passage of new Set(wanted)) {
    const cost = estimateTokens(passage.text) + LABEL_TOKENS;
    if (cost > left) continue;
    chosen.add(passage);
    left -= cost;
    if (left < LABEL_TOKENS * 3) break;
  }
  return material.passages.filter((passage) => chosen.has(passage));
}

/** A passage as a model reads it, under a label that says where it is from. */
export function labelled(passage: SourcePassage): string {
  const label = placeOf(passage);
  return label ? `[${label}] ${passage.text}` : passage.text;
}

async function indexSources(ctx: Context, sources: Source[]): Promise<Indexed> {
  const all: SourcePassage[] = [];
  const isOnlyText = sources.filter(({ coverage }) => coverage !== 'none').length < 2;
  for (const { id, title } of sources) {
    const rows = await ctx.db
      .select({
        sourceId: passages.sourceId,
        text: passages.text,
        page: passages.page,
        section: passages.section,
      })
      .from(passages)
      .where(eq(passages.sourceId, id))
      .orderBy(asc(passages.position));
    for (const row of rows) all.push(isOnlyText ? row : { ...row, sourceTitle: title });
  }
  const index = await buildKeywordIndex(all.map(({ section, text }) => `${section ?? ''}\n${text}`));
  return { passages: all, letters: [], index };
}

export async function materialOf(ctx: Context): Promise<Material> {
  const attached = await sourcesOf(ctx);
  const sources = attached.toSorted((a, b) => Number(a.coverage === 'none') - Number(b.coverage === 'none'));
  const key = sources.map(({ id, revision }) => `${id}@${revision}`).join();
  const indexed = cache.get(key) ?? (await indexSources(ctx, sources));
  cache.delete(key);
  cache.set(key, indexed);
  for (const stale of [...cache.keys()].slice(0, -CACHED_TASKS)) cache.delete(stale);

  return {
    sources,
    passages: indexed.passages,
    search(query) {
      const found = indexed.index.rank(query).flatMap((position) => indexed.passages[position] ?? []);
      return [...found.filter((passage) => !isBackMatter(passage)), ...found.filter(isBackMatter)];
    },
    locate(quote) {
      const wanted = lettersOf(quote);
      const passage = indexed.passages.find(({ text }, position) => {
        indexed.letters[position] ??= lettersOf(text);
        return indexed.letters[position].includes(wanted);
      });
      const found = passage && findQuote(passage.text, quote);
      return passage && found ? cite(passage, found) : null;
    },
  };
}
