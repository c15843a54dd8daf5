import { findConversations, keepCard } from '../../features/conversations/index.ts';
import { placeOf } from '../places.ts';
import type { Outgoing, Place, Sender } from '../platform.ts';
import { type Door, enter, presented } from './door.ts';
import { refusalFor } from './receive.ts';

/** A card from each feature that has a section. */
export async function dashboard(door: Door, sender: Sender, place: Place): Promise<Outgoing[]> {
  const visit = await enter(door, sender, place);
  if (!visit) return [refusalFor(door, sender)];
  const { ctx } = visit;
  const { runtime, surface } = door;
  const threads = await findConversations(ctx.db, {
    userId: ctx.userId,
    platform: surface.platform,
    kind: 'thread',
  });

  function linkTo(taskId: string): string | undefined {
    const thread = threads.find(({ currentTaskId }) => currentTaskId === taskId);
    return thread && surface.threads?.mention(placeOf(thread));
  }

  const cards = await Promise.all(runtime.catalog.dashboard.map((section) => section(ctx, linkTo)));
  return runtime.outbox.transact(ctx, async (tx) => {
    const shown: Outgoing[] = [];
    for (const card of cards) {
      shown.push(presented(door, await keepCard(tx, { ...card, slot: `dashboard:${card.title}` }), card));
    }
    return shown;
  });
}
