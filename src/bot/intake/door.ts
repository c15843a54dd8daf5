import type { Card } from '../../core/card.ts';
import { type Context, HUMAN } from '../../core/context.ts';
import { addDelivery, type Conversation, ensureConversation } from '../../features/conversations/index.ts';
import type { User } from '../../features/users/index.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import { toOutgoing } from '../buttons.ts';
import { isDm } from '../places.ts';
import type { Incoming, Outgoing, Place, Sender, Surface } from '../platform.ts';
import { respelt } from '../spelling.ts';

/** One platform's way in. */
export interface Door {
  runtime: Runtime;
  surface: Surface;
  /** The queue whose workers reach this platform's places. */
  queue: string;
  /** The user behind a sender, made on first sight. Null for someone who may not use codde. */
  admit(sender: Sender): Promise<{ user: User; keptApart: boolean } | null>;
  /** Nobody owns codde on this platform yet. */
  awaitsOwner?(): boolean;
  /** Says whether the event was the pairing code, which has then made its sender the owner. */
  pair?(event: Incoming): Promise<boolean>;
}

/** A user in a place. */
export interface Visit {
  ctx: Context;
  conversation: Conversation;
}

export function visitTo({ runtime }: Door, conversation: Conversation): Visit {
  const { id: conversationId, userId, currentTaskId: taskId } = conversation;
  return { conversation, ctx: { ...runtime.env, userId, actor: HUMAN, conversationId, taskId } };
}

export async function visitPlace(
  door: Door,
  { userId, sender }: { userId: string; sender: Sender },
  place: Place,
  placeName?: string,
): Promise<Visit> {
  const { id: placeId, kind, shared, parentId: parentPlaceId } = place;
  const { platform } = door.surface;
  const values = {
    userId,
    accountId: sender.id,
    platform,
    placeId,
    kind,
    shared,
    parentPlaceId,
    placeName,
    queue: door.queue,
  };
  return visitTo(door, await ensureConversation(door.runtime.env.db, values));
}

/** The user's DM, which may be where they are. */
export async function visitDm(door: Door, visit: Visit, sender: Sender): Promise<Visit> {
  if (isDm(visit.conversation)) return visit;
  return visitPlace(door, { userId: visit.ctx.userId, sender }, await door.surface.openDirect(sender.id));
}

const KEPT_APART = {
  title: 'You start with an empty library',
  body: 'This installation holds the data of an earlier owner account. It stays with that account and the terminal, and is not handed to yours. If it is yours, `/link` joins them.',
  tone: 'warning',
} as const;

/** Null for a stranger. */
export async function enter(
  door: Door,
  sender: Sender,
  place: Place,
): Promise<(Visit & { user: User }) | null> {
  const admitted = await door.admit(sender);
  if (!admitted) return null;
  const visit = await visitPlace(door, { userId: admitted.user.id, sender }, place);
  if (admitted.keptApart) await door.runtime.outbox.transact(visit.ctx, (tx) => addDelivery(tx, KEPT_APART));
  return { ...visit, user: admitted.user };
}

/** A stored card as this platform is given it. */
export function presented({ surface, runtime }: Door, deliveryId: string, card: Card): Outgoing {
  return respelt(toOutgoing(deliveryId, card), surface, runtime.catalog);
}
