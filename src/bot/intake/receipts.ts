import { and, eq } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { deliveries, deliveryParts, receipts } from '../../db/schema/deliveries.ts';
import {
  type Conversation,
  findConversations,
  updateConversation,
} from '../../features/conversations/index.ts';
import type { Incoming } from '../platform.ts';
import type { Visit } from './door.ts';

const keyOf = ({ conversation }: Visit, event: Incoming) => `${conversation.platform}:${event.key}`;

export async function isRepeat(visit: Visit, event: Incoming): Promise<boolean> {
  return (await visit.ctx.db.$count(receipts, eq(receipts.key, keyOf(visit, event)))) > 0;
}

/**
 * Commits with the event's effect. The key is unique, so if two processes take one event, the later one fails whole.
 * Busy channels get no cursor: only what was missed in DMs and threads is read later.
 */
export async function signFor(
  db: Db,
  visit: Visit,
  event: Incoming,
  taskId: string | null,
  heard?: string,
): Promise<void> {
  const { userId, conversationId, clock } = visit.ctx;
  const messageId = event.type === 'message' ? event.messageId : null;
  await db
    .insert(receipts)
    .values({ key: keyOf(visit, event), userId, conversationId, taskId, messageId, heard });
  const cursor = event.place.kind === 'channel' && event.place.shared ? undefined : event.cursor;
  await updateConversation(db, conversationId, { cursor, activeAt: clock.now() });
}

/** The task of one of the user's messages on a platform, whether they or the bot wrote it. */
export async function taskOfMessage(
  db: Db,
  { userId, platform }: Pick<Conversation, 'userId' | 'platform'>,
  messageId: string,
): Promise<string | null> {
  // A thread has the id of the message that it grew from.
  const [thread] = await findConversations(db, { userId, platform, placeId: messageId, kind: 'thread' });
  if (thread?.currentTaskId) return thread.currentTaskId;
  const [theirs] = await db
    .select({ taskId: receipts.taskId })
    .from(receipts)
    .where(and(eq(receipts.messageId, messageId), eq(receipts.userId, userId)));
  if (theirs) return theirs.taskId;
  const [ours] = await db
    .select({ taskId: deliveries.taskId })
    .from(deliveryParts)
    .innerJoin(deliveries, eq(deliveries.id, deliveryParts.deliveryId))
    .where(and(eq(deliveryParts.messageId, messageId), eq(deliveries.userId, userId)));
  return ours?.taskId ?? null;
}
