import { and, eq, exists } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import type { Transaction } from '../../core/context.ts';
import { one } from '../../core/errors.ts';
import type { Merger } from '../../core/feature.ts';
import { repoint } from '../../db/references.ts';
import { scheduleRuns } from '../../db/schema/jobs.ts';
import { users } from '../../db/schema/users.ts';
import { updateUser, userOf } from './users.ts';

/** A schedule that has run for both today has run. */
async function dropTwinRuns({ db, userId }: Transaction, fromUserId: string): Promise<void> {
  const twin = alias(scheduleRuns, 'twin');
  const isTwin = and(
    eq(twin.userId, userId),
    eq(twin.kind, scheduleRuns.kind),
    eq(twin.localDate, scheduleRuns.localDate),
  );
  await db
    .delete(scheduleRuns)
    .where(and(eq(scheduleRuns.userId, fromUserId), exists(db.select().from(twin).where(isTwin))));
}

/** Hands all that another user has, in every table, to `ctx`'s user, and removes them. The elder's settings win. */
export async function absorbUser(ctx: Transaction, fromUserId: string, mergers: Merger[]): Promise<void> {
  const { db, userId } = ctx;
  const other = one(await db.select().from(users).where(eq(users.id, fromUserId)).for('update'));
  const own = await userOf(db, userId);
  for (const merge of [...mergers, dropTwinRuns]) await merge(ctx, fromUserId);
  await repoint(db, users, fromUserId, userId);
  await db.delete(users).where(eq(users.id, fromUserId));

  const [elder, younger] = other.createdAt < own.createdAt ? [other, own] : [own, other];
  await updateUser(db, userId, {
    isOwner: elder.isOwner || younger.isOwner,
    timeZone: elder.timeZone ?? younger.timeZone,
    interests: [...new Set([...elder.interests, ...younger.interests])],
    welcomedAt: elder.welcomedAt ?? younger.welcomedAt,
    createdAt: elder.createdAt,
  });
}
