import { and, desc, eq, inArray, like, sql } from 'drizzle-orm';
import { localDate } from '../../core/clock.ts';
import type { Context, Transaction } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one, UserError } from '../../core/errors.ts';
import type { Merger } from '../../core/feature.ts';
import { oneLine, shorten } from '../../core/text.ts';
import { tasks } from '../../db/schema/tasks.ts';
import { conversationOf, updateConversation } from '../conversations/index.ts';
import { timeZoneOf } from '../users/index.ts';

export type Task = typeof tasks.$inferSelect;
type Library = Pick<Context, 'db' | 'userId'>;

export const WORK_JOB = 'work';
const MAX_TITLE_LENGTH = 250;

export const asTitle = (text: string) => shorten(oneLine(text), MAX_TITLE_LENGTH);

export const describeTask = ({ label, kind, stage, title }: Task) => ({ id: label, kind, stage, title });

export async function findTask(db: Db, id: string): Promise<Task | undefined> {
  return (await db.select().from(tasks).where(eq(tasks.id, id)))[0];
}

/** The task at hand. */
export async function taskOf({ db, userId, taskId }: Library & Pick<Context, 'taskId'>): Promise<Task> {
  const task = taskId ? await findTask(db, taskId) : undefined;
  if (task?.userId !== userId) {
    throw new UserError('No task is open here. Start one with /spark, or pick one from /tasks.');
  }
  return task;
}

/** Most recently active first. */
export function listTasks({ db, userId }: Library): Promise<Task[]> {
  return db
    .select()
    .from(tasks)
    .where(eq(tasks.userId, userId))
    .orderBy(desc(tasks.activeAt), desc(tasks.label));
}

/** The first label with this prefix, such as `codde-20260304-`, that none of these users has. */
async function nextLabel(db: Db, userIds: string[], prefix: string): Promise<string> {
  const { last } = one(
    await db
      .select({ last: sql<number>`coalesce(max(split_part(${tasks.label}, '-', 3)::int), 0)` })
      .from(tasks)
      .where(and(inArray(tasks.userId, userIds), like(tasks.label, `${prefix}%`))),
  );
  return prefix + String(last + 1).padStart(3, '0');
}

/** Where both users have a label, the later task gets the next number of its day. */
export const relabelTwins: Merger = async ({ db, userId }, fromUserId) => {
  const both = [userId, fromUserId];
  const all = await db.select().from(tasks).where(inArray(tasks.userId, both)).orderBy(tasks.createdAt);
  const taken = new Set<string>();
  for (const { id, label } of all) {
    if (taken.has(label)) {
      await db
        .update(tasks)
        .set({ label: await nextLabel(db, both, label.replace(/\d+$/, '')) })
        .where(eq(tasks.id, id));
    }
    taken.add(label);
  }
};

/** Makes a task and enters it. Gives the context that acts in it. */
export async function startTask(
  ctx: Transaction,
  { kind, stage, title }: Pick<Task, 'kind' | 'stage' | 'title'>,
): Promise<Transaction & { taskId: string }> {
  const { db, userId, conversationId } = ctx;
  const now = ctx.clock.now();
  const day = localDate(now, await timeZoneOf(db, userId));
  const label = await nextLabel(db, [userId], `codde-${day.replaceAll('-', '')}-`);
  const values = {
    userId,
    conversationId,
    label,
    kind,
    stage,
    title: asTitle(title),
    titleOrigin: ctx.origin,
    activeAt: now,
  };
  const { id } = one(await db.insert(tasks).values(values).returning({ id: tasks.id }));
  await updateConversation(db, conversationId, { currentTaskId: id });
  return { ...ctx, taskId: id };
}

export async function updateTask(
  ctx: Pick<Context, 'db'>,
  id: string,
  changes: Partial<Omit<Task, 'id' | 'userId' | 'label'>>,
): Promise<void> {
  await ctx.db
    .update(tasks)
    .set({ ...(changes.title && { titleOrigin: null }), ...changes })
    .where(eq(tasks.id, id));
}

export async function retitleFrom({ db, userId }: Library, origin: string, title: string): Promise<void> {
  await db
    .update(tasks)
    .set({ title: asTitle(title) })
    .where(and(eq(tasks.userId, userId), eq(tasks.titleOrigin, origin)));
}

/** Has a worker that can reach the task's conversation look at what waits in it. */
export async function wakeTask(ctx: Transaction, task: Pick<Task, 'id' | 'conversationId'>): Promise<void> {
  const { queue } = await conversationOf({ db: ctx.db, conversationId: task.conversationId });
  await ctx.enqueue({ queue, name: WORK_JOB, payload: { taskId: task.id } });
}

/** From now on the task answers in this conversation, also what still waits in it. */
export async function bringTaskHere(ctx: Transaction, task: Task): Promise<void> {
  if (task.conversationId === ctx.conversationId) return;
  await updateTask(ctx, task.id, { conversationId: ctx.conversationId });
  await wakeTask(ctx, { id: task.id, conversationId: ctx.conversationId });
}

/** Makes it the task that plain messages in this conversation go to. */
export async function enterTask(ctx: Transaction, task: Task): Promise<void> {
  await updateConversation(ctx.db, ctx.conversationId, { currentTaskId: task.id });
  await updateTask(ctx, task.id, { activeAt: ctx.clock.now() });
  await bringTaskHere(ctx, task);
}

/** The next free place in the task's transcript. */
export async function takePosition(ctx: Transaction, taskId: string): Promise<number> {
  const taken = await ctx.db
    .update(tasks)
    .set({ lastPosition: sql`${tasks.lastPosition} + 1`, activeAt: ctx.clock.now() })
    .where(eq(tasks.id, taskId))
    .returning({ position: tasks.lastPosition });
  return one(taken).position;
}
