import { and, asc, eq, sql } from 'drizzle-orm';
import type { Context, Transaction } from '../../core/context.ts';
import { one } from '../../core/errors.ts';
import type { Coverage, Reading } from '../../core/reading.ts';
import { passages, sources, taskSources } from '../../db/schema/sources.ts';

export type Source = typeof sources.$inferSelect;
type Library = Pick<Context, 'db' | 'userId'>;

export const COVERAGE_ORDER: Coverage[] = ['none', 'abstract', 'partial', 'full'];
const PASSAGES_PER_INSERT = 500;

const withIdentity = ({ db, userId }: Library, identity: string) =>
  db
    .select()
    .from(sources)
    .where(and(eq(sources.userId, userId), eq(sources.identity, identity)));

export async function findSource({ db, userId }: Library, identity: string): Promise<Source | undefined> {
  return (await withIdentity({ db, userId }, identity))[0];
}

/** One row for each user and identity. A reading never replaces one that covered more. */
export async function storeReading(
  ctx: Transaction,
  { identity, url }: Pick<Source, 'identity' | 'url'>,
  reading: Reading,
): Promise<Source> {
  const { db, userId } = ctx;
  const { title, coverage, reason: coverageReason, pageCount } = reading;
  const facts = { title, coverage, coverageReason, pageCount, readAt: ctx.clock.now() };
  const noBetter = COVERAGE_ORDER.slice(0, COVERAGE_ORDER.indexOf(coverage) + 1);
  const [stored] = await db
    .insert(sources)
    .values({ userId, identity, url, ...facts })
    .onConflictDoUpdate({
      target: [sources.userId, sources.identity],
      set: { ...facts, url, revision: sql`${sources.revision} + 1` },
      setWhere: sql`${sources.coverage} in ${noBetter}`,
    })
    .returning();
  if (!stored) return one(await withIdentity(ctx, identity));

  await db.delete(passages).where(eq(passages.sourceId, stored.id));
  const rows = reading.passages.map((passage, position) => ({
    ...passage,
    userId,
    sourceId: stored.id,
    position,
  }));
  for (let at = 0; at < rows.length; at += PASSAGES_PER_INSERT) {
    await db.insert(passages).values(rows.slice(at, at + PASSAGES_PER_INSERT));
  }
  return stored;
}

/** In the order in which they were added to the task. */
export async function sourcesOf(ctx: Library & Pick<Context, 'taskId'>): Promise<Source[]> {
  if (!ctx.taskId) return [];
  const rows = await ctx.db
    .select({ source: sources })
    .from(taskSources)
    .innerJoin(sources, eq(sources.id, taskSources.sourceId))
    .where(and(eq(taskSources.taskId, ctx.taskId), eq(taskSources.userId, ctx.userId)))
    .orderBy(asc(taskSources.position));
  return rows.map(({ source }) => source);
}

export async function attachSource(ctx: Transaction, taskId: string, source: Source): Promise<void> {
  const position = await ctx.db.$count(taskSources, eq(taskSources.taskId, taskId));
  await ctx.db
    .insert(taskSources)
    .values({ taskId, sourceId: source.id, userId: ctx.userId, position })
    .onConflictDoNothing();
}

export async function setKeptForLater(ctx: Transaction, source: Source, kept: boolean): Promise<void> {
  await ctx.db
    .update(sources)
    .set({ keptForLaterAt: kept ? (source.keptForLaterAt ?? ctx.clock.now()) : null })
    .where(eq(sources.id, source.id));
}
