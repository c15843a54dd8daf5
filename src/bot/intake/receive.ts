import { randomBytes } from 'node:crypto';
import { findCode } from '../../core/codes.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { deliveryParts } from '../../db/schema/deliveries.ts';
import { type Delivery, failureCard, findConversations } from '../../features/conversations/index.ts';
import { findUser } from '../../features/users/index.ts';
import { isDm } from '../places.ts';
import type { Incoming, Outgoing, Sender } from '../platform.ts';
import { originOf } from './amend.ts';
import { carryOut, tell } from './carry-out.ts';
import { typedCommand } from './commands.ts';
import { type Door, enter, presented, type Visit } from './door.ts';
import { planFor } from './plan.ts';
import { isRepeat, signFor, taskOfMessage } from './receipts.ts';
import { asideFor, venueFor } from './venue.ts';
import { welcome } from './welcome.ts';

const MAX_STRANGERS_REMEMBERED = 10_000;
const WRONG_CODE = { body: 'That is not the pairing code. Each start of codde prints a new one.' };

export function refusalFor({ surface, awaitsOwner }: Door, sender: Sender): Outgoing {
  const asGuest = `Sorry, this codde is private. Its owner can let you in by adding \`${surface.platform}:${sender.id}\` to \`CODDE_ALLOWED_USERS\`.`;
  const asOwner = 'If it is yours, send me the pairing code that it printed when it started, in a DM.';
  return { body: awaitsOwner?.() ? `${asGuest} ${asOwner}` : asGuest };
}

/** The sender is speaking to the bot, and not just where the bot can hear. */
function isAddressed(event: Incoming): boolean {
  if (event.type === 'reaction') return false;
  return event.type !== 'message' || event.mentionsBot || !event.place.shared;
}

/** Most of what is said in a shared place is not for the bot, and is dropped without a query. */
async function isForUs({ runtime, surface: { platform } }: Door, event: Incoming): Promise<boolean> {
  const { catalog, env } = runtime;
  if (isAddressed(event)) return true;
  if (event.type === 'message' && typedCommand(catalog, event.text)?.isKnown) return true;
  if (event.type === 'reaction' ? !catalog.reactions.has(event.emoji) : event.place.kind === 'channel')
    return false;

  const userId = (await findUser(env.db, { platform, id: event.sender.id }))?.id;
  if (!userId) return false;
  const [here] = await findConversations(env.db, { userId, platform, placeId: event.place.id });
  if (here?.currentTaskId) return true;
  return (
    event.type === 'reaction' && (await taskOfMessage(env.db, { userId, platform }, event.messageId)) !== null
  );
}

async function handle(door: Door, visit: Visit, event: Incoming): Promise<Delivery[]> {
  const { outbox } = door.runtime;
  try {
    const plan = await planFor(door, visit, event);
    const venue = await venueFor(door, visit, event, plan);
    const aside = await asideFor(door, visit, event, plan);
    const origin =
      event.type === 'message'
        ? originOf(door, event.messageId)
        : plan.clicked?.delivery.card.carries?.origin;
    const attempt = () =>
      outbox.transact({ ...venue.ctx, taskId: plan.taskId, origin }, (tx) =>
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
  door: Door,
  { ctx }: Visit,
  event: Incoming,
  { id: deliveryId, userId, card }: Delivery,
): Promise<void> {
  const sent = await event.respond?.(presented(door, deliveryId, card));
  if (!sent?.messageId) return;
  await ctx.db
    .insert(deliveryParts)
    .values({ deliveryId, userId, index: 0, key: '', messageId: sent.messageId });
}

/** Rejects only if the event could not be stored, in which case the adapter hands it over again. */
export function createReceiver(
  door: Door,
  { welcomes }: { welcomes: boolean },
): (event: Incoming) => Promise<void> {
  const told = new Set<string>();

  /** A command or click has to be answered. Messages are answered once, so that nobody can make the bot spam. */
  async function turnAway(event: Incoming): Promise<void> {
    const isMistyped =
      event.type === 'message' && !event.place.shared && door.awaitsOwner?.() && findCode(event.text);
    const refusal = isMistyped && told.has(event.sender.id) ? WRONG_CODE : refusalFor(door, event.sender);
    if (event.type === 'message' && refusal !== WRONG_CODE) {
      if (told.has(event.sender.id) || told.size >= MAX_STRANGERS_REMEMBERED) return;
      told.add(event.sender.id);
    }
    if (event.respond) return void (await event.respond(refusal));
    await door.surface
      .post(event.place, refusal, randomBytes(12).toString('hex'))
      .catch((error) =>
        door.runtime.env.log.debug({ reason: messageOf(error) }, 'Could not tell a stranger'),
      );
  }

  return async (event) => {
    if (!(await isForUs(door, event))) return;
    const isPaired = await door.pair?.(event);
    const visit = await enter(door, event.sender, event.place);
    if (!visit) return isAddressed(event) ? turnAway(event) : undefined;

    // In a DM the welcome comes first, so that the last word is about what the user came for.
    const isNew = welcomes && !visit.user.welcomedAt;
    if (isNew && isDm(event.place)) await welcome(door, visit, event.sender);
    if (isPaired || (await isRepeat(visit, event))) return;
    for (const delivery of await handle(door, visit, event)) {
      if (delivery.status === 'answered') await respond(door, visit, event, delivery);
    }
    if (isNew && !isDm(event.place)) await welcome(door, visit, event.sender);
  };
}
