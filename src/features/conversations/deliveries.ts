import { and, asc, desc, eq, ne, sql } from 'drizzle-orm';
import type { Card } from '../../core/card.ts';
import type { Transaction } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { conversations } from '../../db/schema/conversations.ts';
import { deliveries } from '../../db/schema/deliveries.ts';
import { conversationOf } from './conversations.ts';

export type Delivery = typeof deliveries.$inferSelect;

export const DELIVER_JOB = 'deliver';

async function wakeCourier(ctx: Transaction, conversationId: string): Promise<void> {
  const { queue } = await conversationOf({ db: ctx.db, conversationId });
  await ctx.enqueue({ queue, name: DELIVER_JOB, payload: { conversationId } });
}

export async function findDelivery(db: Db, id: string): Promise<Delivery | undefined> {
  const [found] = await db.select().from(deliveries).where(eq(deliveries.id, id));
  return found;
}

/** Puts a card at the end of the conversation. */
export async function addDelivery(
  ctx: Transaction,
  { taskId = ctx.taskId, ...card }: Card,
  { id, status = 'pending' }: Partial<Pick<Delivery, 'id' | 'status'>> = {},
): Promise<Delivery> {
  const { userId, conversationId } = ctx;
  const { position } = one(
    await ctx.db
      .update(conversations)
      .set({ lastPosition: sql`${conversations.lastPosition} + 1` })
      .where(eq(conversations.id, conversationId))
      .returning({ position: conversations.lastPosition }),
  );
  const values = { id, userId, conversationId, taskId, position, card, status };
  const delivery = one(await ctx.db.insert(deliveries).values(values).returning());
  if (status === 'pending') await wakeCourier(ctx, conversationId);
  return delivery;
}

/** Has the messages of a delivery show another card. */
export async function reviseDelivery(
  ctx: Transaction,
  id: string,
  { taskId: _, ...card }: Card,
): Promise<void> {
  const { conversationId } = one(
    await ctx.db
      .update(deliveries)
      .set({ card, status: 'pending', revision: sql`${deliveries.revision} + 1` })
      .where(eq(deliveries.id, id))
      .returning({ conversationId: deliveries.conversationId }),
  );
  await wakeCourier(ctx, conversationId);
}

/** Brings the conversation's newest card of this record up to date, if there is one. */
export async function refresh(ctx: Transaction, card: Card & { slot: string }): Promise<void> {
  const [newest] = await ctx.db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(
      and(
        eq(deliveries.conversationId, ctx.conversationId),
        ne(deliveries.status, 'answered'),
        sql`${deliveries.card}->>'slot' = ${card.slot}`,
      ),
    )
    .orderBy(desc(deliveries.position))
    .limit(1);
  if (newest) await reviseDelivery(ctx, newest.id, card);
}

/** What the conversation should show and does not yet, oldest first. */
export function pendingDeliveries(db: Db, conversationId: string): Promise<Delivery[]> {
  return db
    .select()
    .from(deliveries)
    .where(and(eq(deliveries.conversationId, conversationId), eq(deliveries.status, 'pending')))
    .orderBy(asc(deliveries.position));
}

/** Changes nothing if the delivery has been revised since it was read. */
export async function markDelivery(
  db: Db,
  { id, revision }: Delivery,
  changes: Partial<Pick<Delivery, 'status' | 'card'>>,
): Promise<void> {
  await db
    .update(deliveries)
    .set(changes)
    .where(and(eq(deliveries.id, id), eq(deliveries.revision, revision)));
}

/** Newest first. */
export function recentDeliveries(db: Db, conversationId: string, limit: number): Promise<Delivery[]> {
  return db
    .select()
    .from(deliveries)
    .where(eq(deliveries.conversationId, conversationId))
    .orderBy(desc(deliveries.position))
    .limit(limit);
}

/** Stores a card that is shown outside the conversation, so that its buttons work. One row serves a slot for good. */
export async function keepCard(ctx: Transaction, card: Card & { slot: string }): Promise<string> {
  const [kept] = await ctx.db
    .update(deliveries)
    .set({ card })
    .where(
      and(eq(deliveries.conversationId, ctx.conversationId), sql`${deliveries.card}->>'slot' = ${card.slot}`),
    )
    .returning({ id: deliveries.id });
  return (kept ?? (await addDelivery(ctx, { ...card, taskId: null }, { status: 'answered' }))).id;
}

/** Has the buttons that carry a message's words carry these instead. With null, their card goes. */
export async function recarry(ctx: Transaction, origin: string, text: string | null): Promise<void> {
  const carriers = await ctx.db
    .select()
    .from(deliveries)
    .where(
      and(
        eq(deliveries.conversationId, ctx.conversationId),
        sql`${deliveries.card}->'carries'->>'origin' = ${origin}`,
      ),
    );
  for (const { id, card } of carriers.filter(({ card }) => card.buttons?.length)) {
    const buttons = card.buttons?.map(({ input = {}, ...button }) => {
      const entries = Object.entries(input).map(([name, value]) => [
        name,
        value === card.carries?.text ? text : value,
      ]);
      return { ...button, input: Object.fromEntries(entries) };
    });
    await reviseDelivery(ctx, id, text === null ? {} : { ...card, buttons, carries: { origin, text } });
  }
}
