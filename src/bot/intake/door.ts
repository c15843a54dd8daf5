import { type Context, HUMAN } from '../../core/context.ts';
import {
  addDelivery,
  type Conversation,
  ensureConversation,
  findConversations,
} from '../../features/conversations/index.ts';
import { findUser } from '../../features/users/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import type { Place, Sender, Surface } from '../platform.ts';

/** One platform's way in. */
export interface Door {
  runtime: Runtime;
  surface: Surface;
  /** The queue whose workers reach this platform's places. */
  queue: string;
  /** The user behind a sender, made on first sight. Null for someone who may not use codde. */
  admit(sender: Sender): Promise<{ userId: string; keptApart: boolean } | null>;
}

/** A user in a place. */
export interface Visit {
  ctx: Context;
  conversation: Conversation;
}

const KEPT_APART = {
  title: 'You start with an empty library',
  body: 'This installation holds the data of an earlier owner account. It stays with that account and the terminal, and is not handed to yours. To go back to it, put that account in `CODDE_OWNER` again.',
  tone: 'warning',
} as const;

export function visitTo({ runtime }: Door, conversation: Conversation): Visit {
  const { id: conversationId, userId, currentTaskId: taskId } = conversation;
  return { conversation, ctx: { ...runtime.env, userId, actor: HUMAN, conversationId, taskId } };
}

export async function visitPlace(
  door: Door,
  userId: string,
  place: Place,
  placeName?: string,
): Promise<Visit> {
  const { id: placeId, kind, parentId: parentPlaceId } = place;
  const { platform } = door.surface;
  const values = { userId, platform, placeId, kind, parentPlaceId, placeName, queue: door.queue };
  return visitTo(door, await ensureConversation(door.runtime.env.db, values));
}

/** Null for a stranger. */
export async function enter(door: Door, sender: Sender, place: Place): Promise<Visit | null> {
  const admitted = await door.admit(sender);
  if (!admitted) return null;
  const visit = await visitPlace(door, admitted.userId, place);
  if (admitted.keptApart) await door.runtime.outbox.transact(visit.ctx, (tx) => addDelivery(tx, KEPT_APART));
  return visit;
}

/** The sender's conversation in a place, without making anything. */
export async function knownConversation(
  { runtime, surface: { platform } }: Door,
  sender: Sender,
  place: Place,
): Promise<Conversation | undefined> {
  const { db } = runtime.env;
  const userId = await findUser(db, { platform, id: sender.id });
  return userId ? (await findConversations(db, { userId, platform, placeId: place.id }))[0] : undefined;
}
