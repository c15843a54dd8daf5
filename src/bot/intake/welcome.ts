import { messageOf } from '../../core/errors.ts';
import { addDelivery } from '../../features/conversations/index.ts';
import { findTimeZone, updateUser, userOf, welcomeCard } from '../../features/users/index.ts';
import type { Sender } from '../platform.ts';
import { type Door, type Visit, visitDm } from './door.ts';

/** Asks a newcomer's first questions in their DM. A failure costs only the welcome, which the next event brings. */
export async function welcome(door: Door, visit: Visit, sender: Sender): Promise<void> {
  try {
    const { ctx } = await visitDm(door, visit, sender);
    await door.runtime.outbox.transact(ctx, async (tx) => {
      const known = await userOf(tx.db, tx.userId);
      if (known.welcomedAt) return;
      const timeZone = known.timeZone ?? findTimeZone(sender.timeZone ?? '');
      const user = await updateUser(tx.db, tx.userId, { timeZone, welcomedAt: tx.clock.now() });
      if (!user.timeZone || user.interests.length === 0) await addDelivery(tx, welcomeCard(tx, user));
    });
  } catch (error) {
    visit.ctx.log.debug({ reason: messageOf(error) }, 'Could not welcome a newcomer');
  }
}
