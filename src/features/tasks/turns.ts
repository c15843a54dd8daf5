import { and, eq } from 'drizzle-orm';
import type { Card } from '../../core/card.ts';
import type { Transaction } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { turns } from '../../db/schema/tasks.ts';
import { addDelivery, reviseDelivery } from '../conversations/index.ts';
import { takePosition } from './tasks.ts';

export type Turn = typeof turns.$inferSelect;

export async function runningTurn(db: Db, taskId: string): Promise<Turn | undefined> {
  const [turn] = await db
    .select()
    .from(turns)
    .where(and(eq(turns.taskId, taskId), eq(turns.status, 'running')));
  return turn;
}

/** Keeps a place for the reply, in the transcript and in the conversation. */
export async function beginTurn(ctx: Transaction, taskId: string): Promise<Turn> {
  const position = await takePosition(ctx, taskId);
  const values = { userId: ctx.userId, taskId, position, status: 'running', attempts: 1 } as const;
  const turn = one(await ctx.db.insert(turns).values(values).returning());
  const buttons = [{ label: 'Stop', operation: 'stop_reply' }];
  await addDelivery(ctx, { buttons }, { id: turn.id, status: 'streaming' });
  return turn;
}

export async function updateTurn(ctx: Transaction, id: string, changes: Partial<Turn>): Promise<Turn> {
  return one(await ctx.db.update(turns).set(changes).where(eq(turns.id, id)).returning());
}

/** `card` takes the place of whatever was streamed. */
export async function endTurn(
  ctx: Transaction,
  id: string,
  card: Card,
  changes: Pick<Turn, 'status'> & Partial<Turn>,
): Promise<void> {
  await updateTurn(ctx, id, { ...changes, finishedAt: ctx.clock.now() });
  await reviseDelivery(ctx, id, card);
}
