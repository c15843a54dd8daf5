import { asc, eq } from 'drizzle-orm';
import type { Transaction } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import type { Intent } from '../../core/operation.ts';
import { requests } from '../../db/schema/tasks.ts';
import { takePosition, taskOf, wakeTask } from './tasks.ts';

export type Request = typeof requests.$inferSelect;

/** Has a slow operation run in the task, after whatever waits there already. */
export async function request(ctx: Transaction, { operation, input = {} }: Intent): Promise<void> {
  const task = await taskOf(ctx);
  const position = await takePosition(ctx, task.id);
  const { userId, actor } = ctx;
  await ctx.db.insert(requests).values({ userId, taskId: task.id, position, operation, input, actor });
  await wakeTask(ctx, task);
}

export async function oldestRequest(db: Db, taskId: string): Promise<Request | undefined> {
  const [oldest] = await db
    .select()
    .from(requests)
    .where(eq(requests.taskId, taskId))
    .orderBy(asc(requests.position))
    .limit(1);
  return oldest;
}

export async function countAttempt(ctx: Transaction, { id, attempts }: Request): Promise<void> {
  await ctx.db
    .update(requests)
    .set({ attempts: attempts + 1 })
    .where(eq(requests.id, id));
}

export async function closeRequest(ctx: Transaction, { id }: Request): Promise<void> {
  await ctx.db.delete(requests).where(eq(requests.id, id));
}
