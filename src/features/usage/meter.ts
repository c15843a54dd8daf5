import { and, eq, gte, type SQL, sql } from 'drizzle-orm';
import { localDate } from '../../core/clock.ts';
import type { Context } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { type Meter, ModelError } from '../../core/model.ts';
import { modelCalls } from '../../db/schema/usage.ts';
import { timeZoneOf } from '../users/index.ts';

export const totalCost = sql`coalesce(sum(${modelCalls.costUsd}), 0)`.mapWith(Number);

/** Cents, or more digits where cents would show a real cost as nothing. */
export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

async function spent(db: Db, where: SQL | undefined): Promise<number> {
  return one(await db.select({ totalCost }).from(modelCalls).where(where)).totalCost;
}

async function assertAffordable(ctx: Context, day: string, ceilingUsd: number): Promise<void> {
  // One reservation at a time, or calls side by side could each take the last dollar.
  await ctx.db.execute(sql`select pg_advisory_xact_lock(hashtext('codde budget'))`);
  const midnight = new Date(new Date(ctx.clock.now()).setHours(0, 0, 0, 0));
  const budgets = [
    ['your', 'CODDE_DAILY_BUDGET_USD', and(eq(modelCalls.userId, ctx.userId), eq(modelCalls.localDate, day))],
    ['the installation’s', 'CODDE_TOTAL_DAILY_BUDGET_USD', gte(modelCalls.createdAt, midnight)],
  ] as const;
  for (const [whose, setting, calls] of budgets) {
    const budget = ctx.config[setting];
    if ((await spent(ctx.db, calls)) + ceilingUsd > budget) {
      const reason = `${whose} daily budget of ${dollars(budget)} (${setting}) has no room for another call today`;
      throw new ModelError('budget', reason);
    }
  }
}

/** Reserves the most that a call can cost before it is made, and records what it did cost afterwards. */
export function meterFor(ctx: Context): Meter {
  return async ({ ceilingUsd, underWay, ...call }) => {
    const { userId, taskId } = ctx;
    const createdAt = ctx.clock.now();
    const { id } = await ctx.db.transaction(async (db) => {
      const day = localDate(createdAt, await timeZoneOf(db, userId));
      if (ceilingUsd > 0 && !underWay) await assertAffordable({ ...ctx, db }, day, ceilingUsd);
      const reserved = await db
        .insert(modelCalls)
        .values({
          ...call,
          userId,
          taskId,
          status: 'reserved',
          costUsd: ceilingUsd,
          localDate: day,
          createdAt,
        })
        .returning({ id: modelCalls.id });
      return one(reserved);
    });
    return async (usage, status) => {
      await ctx.db
        .update(modelCalls)
        .set({ ...usage, status })
        .where(eq(modelCalls.id, id));
    };
  };
}
