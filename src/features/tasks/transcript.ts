import { and, asc, eq, lt } from 'drizzle-orm';
import type { Context, Transaction } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { messages } from '../../db/schema/tasks.ts';
import { attachPictures } from './pictures.ts';
import { takePosition, taskOf, updateTask, wakeTask } from './tasks.ts';

export type Message = typeof messages.$inferSelect;
type NewMessage = Pick<typeof messages.$inferInsert, 'role' | 'text' | 'cue' | 'awaitsReply' | 'origin'> & {
  pictures?: string[];
};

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
export async function addMessage(
  ctx: Transaction,
  { pictures, ...message }: NewMessage,
  at?: number,
): Promise<number> {
  const task = await taskOf(ctx);
  const position = at ?? (await takePosition(ctx, task.id));
  const origin = message.role === 'user' ? ctx.origin : undefined;
  const values = { origin, ...message, userId: ctx.userId, taskId: task.id, position };
  const { id } = one(await ctx.db.insert(messages).values(values).returning({ id: messages.id }));
  if (pictures?.length) await attachPictures(ctx, pictures, id);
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

export function messagesFrom(db: Db, origin: string): Promise<Message[]> {
  return db.select().from(messages).where(eq(messages.origin, origin));
}

/** Changes what a message says, or with null takes it out. Nothing that came of it is done again or undone. */
export async function amendMessage(
  ctx: Transaction,
  { id, position }: Message,
  text: string | null,
): Promise<void> {
  const isIt = eq(messages.id, id);
  await (text === null
    ? ctx.db.delete(messages).where(isIt)
    : ctx.db.update(messages).set({ text }).where(isIt));
  // The summary holds the old words, and is written anew when it is next needed.
  const task = await taskOf(ctx);
  if (position <= task.summaryUpTo) await updateTask(ctx, task.id, { summary: null, summaryUpTo: 0 });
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
