import { randomBytes } from 'node:crypto';
import { messageOf, UserError } from '../../core/errors.ts';
import { deliveryParts } from '../../db/schema/deliveries.ts';
import { type Delivery, failureCard } from '../../features/conversations/index.ts';
import { toOutgoing } from '../buttons.ts';
import type { Incoming, Outgoing, Sender } from '../platform.ts';
import { carryOut, tell } from './carry-out.ts';
import { typedCommand } from './commands.ts';
import { type Door, enter, knownConversation, type Visit } from './door.ts';
import { planFor } from './plan.ts';
import { isRepeat, signFor } from './receipts.ts';
import { asideFor, venueFor } from './venue.ts';

const MAX_STRANGERS_REMEMBERED = 10_000;

export function refusalFor({ surface }: Door, sender: Sender): Outgoing {
  return {
    body: `This codde is private. Its owner can let you in by adding \`${surface.platform}:${sender.id}\` to \`CODDE_ALLOWED_USERS\`.`,
  };
}

/** The sender is speaking to the bot, and not just where the bot can hear. */
function isAddressed(event: Incoming): boolean {
  if (event.type === 'reaction') return false;
  return event.type !== 'message' || event.mentionsBot || event.place.kind === 'direct';
}

/** Most of what is said in a server is not for the bot, and is dropped without a query. */
async function isForUs(door: Door, event: Incoming): Promise<boolean> {
  const { catalog } = door.runtime;
  if (isAddressed(event)) return true;
  if (event.type === 'reaction') {
    return (
      catalog.reactions.has(event.emoji) && Boolean(await knownConversation(door, event.sender, event.place))
    );
  }
  if (event.type === 'message' && typedCommand(catalog, event.text)?.isKnown) return true;
  if (event.place.kind === 'channel') return false;
  return Boolean((await knownConversation(door, event.sender, event.place))?.currentTaskId);
}

async function handle(door: Door, visit: Visit, event: Incoming): Promise<Delivery[]> {
  const { outbox } = door.runtime;
  try {
    const plan = await planFor(door, visit, event);
    const venue = await venueFor(door, visit, event, plan);
    const aside = await asideFor(door, visit, event, plan);
    const attempt = () =>
      outbox.transact({ ...venue.ctx, taskId: plan.taskId }, (tx) =>
        carryOut(tx, { door, event, visit, venue, aside, plan }),
      );
    // A connection that dropped for a moment should not cost the user their message.
    return await attempt().catch((error) => (error instanceof UserError ? Promise.reject(error) : attempt()));
  } catch (error) {
    if (await isRepeat(visit, event)) return [];
    return outbox.transact(visit.ctx, async (tx) => {
      await signFor(tx.db, visit, event, null);
      return [await tell(tx, visit, event, failureCard(error, tx.log))];
    });
  }
}

/** The message's id is kept, so that a reply or reaction to it finds its task. */
async function respond(
  { ctx }: Visit,
  event: Incoming,
  { id: deliveryId, userId, card }: Delivery,
): Promise<void> {
  const sent = 'respond' in event ? await event.respond?.(toOutgoing(deliveryId, card)) : undefined;
  if (!sent?.messageId) return;
  await ctx.db
    .insert(deliveryParts)
    .values({ deliveryId, userId, index: 0, key: '', messageId: sent.messageId });
}

/** Rejects only if the event could not be stored, in which case the adapter hands it over again. */
export function createReceiver(door: Door): (event: Incoming) => Promise<void> {
  const told = new Set<string>();

  /** A command or click has to be answered. Messages are answered once, so that nobody can make the bot spam. */
  async function turnAway(event: Incoming): Promise<void> {
    const refusal = refusalFor(door, event.sender);
    if ('respond' in event && event.respond) return void (await event.respond(refusal));
    if (told.has(event.sender.id) || told.size >= MAX_STRANGERS_REMEMBERED) return;
    told.add(event.sender.id);
    await door.surface
      .post(event.place, refusal, randomBytes(12).toString('hex'))
      .catch((error) =>
        door.runtime.env.log.debug({ reason: messageOf(error) }, 'Could not tell a stranger'),
      );
  }

  return async (event) => {
    if (!(await isForUs(door, event))) return;
    const visit = await enter(door, event.sender, event.place);
    if (!visit) return isAddressed(event) ? turnAway(event) : undefined;
    if (await isRepeat(visit, event)) return;
    for (const delivery of await handle(door, visit, event)) {
      if (delivery.status === 'answered') await respond(visit, event, delivery);
    }
  };
}
