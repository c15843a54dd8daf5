import { type Column, eq, sql } from 'drizzle-orm';
import type { Merger } from '../../core/feature.ts';
import { concepts, conceptVersions } from '../../db/schema/concepts.ts';
import { twinSources } from '../sources/index.ts';

/** Citations name their source inside JSON, where no foreign key follows it. Runs before the sources are joined. */
export const followTwinSources: Merger = async (ctx, fromUserId) => {
  for (const { kept, dropped } of await twinSources(ctx, fromUserId)) {
    const followed = (column: Column) => sql`replace(${column}::text, ${dropped.id}, ${kept.id})::jsonb`;
    await ctx.db
      .update(concepts)
      .set({ passage: followed(concepts.passage), sourceCheck: followed(concepts.sourceCheck) })
      .where(eq(concepts.userId, dropped.userId));
    await ctx.db
      .update(conceptVersions)
      .set({ state: followed(conceptVersions.state) })
      .where(eq(conceptVersions.userId, dropped.userId));
  }
};
