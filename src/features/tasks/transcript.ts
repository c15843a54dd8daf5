import { and, asc, eq } from 'drizzle-orm';
import type { Context, Transaction } from '../../core/context.ts';
import type { Intent } from '../../core/operation.ts';
import { messages, requests } from '../../db/schema/tasks.ts';
import { takePosition, taskOf, wakeTask } from './tasks.ts';

export type Message = typeof messages.$inferSelect;
type NewMessage = Pick<typeof messages.$inferInsert, 'role' | 'text' | 'cue' | 'awaitsReply'>;

export async function transcriptOf(ctx: Pick<Context, 'db' | 'userId' | 'taskId'>): Promise<Message[]> {
  if (!ctx.taskId) return [];
  return ctx.db
    .select()
    .from(messages)
    .where(and(eq(messages.taskId, ctx.taskId), eq(messages.userId, ctx.userId)))
    .orderBy(asc(messages.position));
}

/** Adds to the transcript, at the end or at a place that was kept free. Gives the place. */
export async function addMessage(ctx: Transaction, message: NewMessage, at?: number): Promise<number> {
  const task = await taskOf(ctx);
  const position = at ?? (await takePosition(ctx, task.id));
  await ctx.db.insert(messages).values({ ...message, userId: ctx.userId, taskId: task.id, position });
  if (message.awaitsReply) await wakeTask(ctx, task);
  return position;
}

/** Tells the task's agent what happened, at the point where the user asked for it. */
export async function addEvent(ctx: Transaction, text: string): Promise<void> {
  await addMessage(ctx, { role: 'event', text }, ctx.askedAt);
}

/** Marks a message as having been a request, so that it never counts as something that the user explained. */
export async function setCue(ctx: Transaction, message: Message, cue: string): Promise<void> {
  await ctx.db.update(messages).set({ cue }).where(eq(messages.id, message.id));
}

/** Has a slow operation run in the task, after whatever waits there already. */
export async function request(ctx: Transaction, { operation, input = {} }: Intent): Promise<void> {
  const task = await taskOf(ctx);
  const position = await takePosition(ctx, task.id);
  const { userId, actor } = ctx;
  await ctx.db.insert(requests).values({ userId, taskId: task.id, position, operation, input, actor });
  await wakeTask(ctx, task);
}
