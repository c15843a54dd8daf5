import { and, eq } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import type { Transaction } from '../../core/context.ts';
import type { Merger } from '../../core/feature.ts';
import { repoint } from '../../db/references.ts';
import { passages, sources } from '../../db/schema/sources.ts';
import { COVERAGE_ORDER, type Source } from './sources.ts';

/** The sources that both users have. The one that was read better is kept. */
export async function twinSources({ db, userId }: Transaction, fromUserId: string) {
  const theirs = alias(sources, 'theirs');
  const pairs = await db
    .select({ own: sources, theirs })
    .from(sources)
    .innerJoin(theirs, and(eq(theirs.identity, sources.identity), eq(theirs.userId, fromUserId)))
    .where(eq(sources.userId, userId));
  const rank = ({ coverage }: Source) => COVERAGE_ORDER.indexOf(coverage);
  return pairs.map(({ own, theirs: other }) =>
    rank(other) > rank(own) ? { kept: other, dropped: own } : { kept: own, dropped: other },
  );
}

export const joinTwinSources: Merger = async (ctx, fromUserId) => {
  const { db } = ctx;
  for (const { kept, dropped } of await twinSources(ctx, fromUserId)) {
    await db.delete(passages).where(eq(passages.sourceId, dropped.id));
    await repoint(db, sources, dropped.id, kept.id);
    await db.delete(sources).where(eq(sources.id, dropped.id));
    await db
      .update(sources)
      .set({ keptForLaterAt: kept.keptForLaterAt ?? dropped.keptForLaterAt })
      .where(eq(sources.id, kept.id));
  }
};
