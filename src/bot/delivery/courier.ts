import { HUMAN } from '../../core/context.ts';
import { messageOf } from '../../core/errors.ts';
import {
  addDelivery,
  type Conversation,
  conversationOf,
  type Delivery,
  findConversations,
  markDelivery,
  pendingDeliveries,
  updateConversation,
} from '../../features/conversations/index.ts';
import { findTask } from '../../features/tasks/index.ts';
import { exclusively } from '../../jobs/exclusive.ts';
import type { Runtime } from '../../jobs/runtime.ts';
import type { Handler } from '../../jobs/workers.ts';
import { toOutgoing } from '../buttons.ts';
import { isDm, placeOf } from '../places.ts';
import { SurfaceError } from '../platform.ts';
import { respelt } from '../spelling.ts';
import { openSheet, type Wall } from './sheet.ts';

const DIVERTED = 'Sent here, since I cannot write where you asked.';

/** Makes a conversation show its pending cards, in order. A failure that may pass rejects, and the job is retried. */
export function createCourier({ env, outbox, catalog }: Runtime, wall: Wall): Handler {
  const { db, log } = env;

  /** What a locked or deleted thread refuses goes to the user's DM. */
  async function giveUp(conversation: Conversation, delivery: Delivery): Promise<void> {
    const { userId, platform } = conversation;
    const direct = isDm(conversation)
      ? undefined
      : (await findConversations(db, { userId, platform })).find(isDm);
    const { card, taskId } = delivery;
    if (!direct || !(card.title || card.body)) return markDelivery(db, delivery, { status: 'refused' });
    await outbox.transact({ ...env, userId, actor: HUMAN, conversationId: direct.id, taskId }, async (tx) => {
      await markDelivery(tx.db, delivery, { status: 'refused' });
      await addDelivery(tx, { ...card, note: [card.note, DIVERTED].filter(Boolean).join(' · ') });
    });
  }

  async function deliver(conversation: Conversation, delivery: Delivery): Promise<void> {
    const sheet = await openSheet(wall, placeOf(conversation), delivery);
    try {
      await sheet
        .show(respelt(toOutgoing(delivery.id, delivery.card), wall.surface, catalog))
        .finally(sheet.close);
      await markDelivery(db, delivery, { status: 'delivered' });
    } catch (error) {
      if (!(error instanceof SurfaceError && error.code === 'refused')) throw error;
      log.warn({ place: conversation.placeId, reason: error.message }, 'The platform refused a message');
      await giveUp(conversation, delivery);
    }
  }

  /** A thread that codde opened follows its task's title. Renaming is rationed, so nothing waits for it. */
  async function rename(thread: Conversation): Promise<void> {
    const task =
      thread.placeName && thread.currentTaskId ? await findTask(db, thread.currentTaskId) : undefined;
    if (!task || task.title === thread.placeName) return;
    await updateConversation(db, thread.id, { placeName: task.title });
    wall.surface.threads
      ?.rename(placeOf(thread), task.title)
      .catch((error) => log.debug({ reason: messageOf(error) }, 'Could not rename a thread'));
  }

  return exclusively(env, 'conversationId', async (conversationId, { signal }) => {
    const conversation = await conversationOf({ db, conversationId });
    for (const delivery of await pendingDeliveries(db, conversationId)) {
      signal.throwIfAborted();
      await deliver(conversation, delivery);
    }
    await rename(conversation);
  });
}
