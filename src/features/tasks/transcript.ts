import { and, asc, eq, lt } from 'drizzle-orm';
import type { Context, Transaction } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { messages } from '../../db/schema/tasks.ts';
import { takePosition, taskOf, wakeTask } from './tasks.ts';

export type Message = typeof messages.$inferSelect;
type NewMessage = Pick<typeof messages.$inferInsert, 'role' | 'text' | 'cue' | 'awaitsReply'>;

const unansweredIn = (taskId: string) => and(eq(messages.taskId, taskId), eq(messages.awaitsReply, true));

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

/** Marks the messages that wait for a reply, up to a place or all, as waiting no more. Says whether there were any. */
export async function markAnswered(ctx: Transaction, taskId: string, before?: number): Promise<boolean> {
  const marked = await ctx.db
    .update(messages)
    .set({ awaitsReply: false })
    .where(and(unansweredIn(taskId), before ? lt(messages.position, before) : undefined))
    .returning({ id: messages.id });
  return marked.length > 0;
}

/** The places of the messages that wait for a reply, oldest first. */
export async function unansweredPositions(db: Db, taskId: string): Promise<number[]> {
  const rows = await db
    .select({ position: messages.position })
    .from(messages)
    .where(unansweredIn(taskId))
    .orderBy(asc(messages.position));
  return rows.map(({ position }) => position);
}
