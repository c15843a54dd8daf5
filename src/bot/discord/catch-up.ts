import { Routes } from 'discord.js';
import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import type { Place } from '../platform.ts';
import { compareIds, idBefore, insist, isRefusal, readHistory, readPage } from './api.ts';
import type { Context } from './context.ts';
import { identifiedSchema, isFromPerson, memberSchema, userSchema } from './payloads.ts';
import { toMessageEvent, toSender } from './translate.ts';

const PLACES_AT_ONCE = 4;
/** How old an unanswered DM may be and still be answered by a new installation. */
const FIRST_LOOK_BACK_MS = 24 * 60 * 60 * 1000;

const directChannelSchema = identifiedSchema.extend({ recipients: z.tuple([userSchema]) });

export interface CatchUp {
  /** Hands over what the place has missed, unless that is done. Call it in the place's lane. */
  finish(placeId: string): Promise<void>;
}

/**
 * Reads what was missed before a new gateway session began.
 * `isWaiting` says that a message has arrived live and is in its lane, where the history ends.
 */
export function startCatchUp(context: Context, isWaiting: (messageId: string) => boolean): CatchUp {
  const { lanes, log } = context;
  const unread = lanes
    .persist('list the conversations', () => listFollowed(context))
    .then((places) => new Map(places.map((followed) => [followed.place.id, followed])));

  async function finish(placeId: string): Promise<void> {
    const places = await unread;
    const followed = places.get(placeId);
    if (!followed) return;
    places.delete(placeId);
    try {
      await readMissed(context, followed.place, followed.cursor, isWaiting);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      log.debug({ placeId, reason: error.message }, 'Skipped a place that is gone or closed');
    }
  }

  void lanes.add('catch-up', async () => {
    const queue = [...(await unread).keys()].values();
    const work = async () => {
      for (const placeId of queue) await lanes.add(placeId, () => finish(placeId));
    };
    await Promise.all(Array.from({ length: PLACES_AT_ONCE }, work));
  });
  // It rejects only on closing, when the lanes may never come to await it.
  unread.catch(() => {});
  return { finish };
}

async function listFollowed(context: Context) {
  for (const ownerId of context.intake.owners()) {
    const found = await openDirect(context, ownerId).catch((error) => {
      context.log.warn({ ownerId, reason: messageOf(error) }, 'Could not open the DM with an owner');
    });
    if (found) await context.intake.follow(found.place, found.sender, found.cursor);
  }
  const followed = await context.intake.followed();
  // Several users can follow one thread. Reading from the earliest cursor serves them all.
  const earliest = new Map<string, (typeof followed)[number]>();
  for (const entry of followed.filter(({ cursor }) => /^\d+$/.test(cursor))) {
    const known = earliest.get(entry.place.id);
    if (!known || compareIds(entry.cursor, known.cursor) < 0) earliest.set(entry.place.id, entry);
  }
  return [...earliest.values()];
}

/** The cursor is after the bot's last message, so that a new installation leaves answered ones alone. */
async function openDirect({ rest, botId }: Context, userId: string) {
  const { id, recipients } = directChannelSchema.parse(
    await insist(() => rest.post(Routes.userChannels(), { body: { recipient_id: userId } })),
  );
  const recent = await insist(() => readPage(rest, id));
  const lastAnswer = recent.findLast(({ author }) => author.id === botId)?.id ?? '0';
  const oldest = idBefore(Date.now() - FIRST_LOOK_BACK_MS);
  const place: Place = { id, kind: 'direct', shared: false };
  return {
    place,
    sender: toSender(recipients[0]),
    cursor: compareIds(lastAnswer, oldest) > 0 ? lastAnswer : oldest,
  };
}

async function readMissed(
  context: Context,
  place: Place,
  cursor: string,
  isWaiting: (id: string) => boolean,
) {
  const { rest, lanes, intake, botId } = context;
  const findRoles = createRoleFinder(context);
  const pageAfter = (id: string) => lanes.persist('read missed messages', () => readPage(rest, place.id, id));
  let guildId: string | null | undefined;
  for await (const message of readHistory(cursor, pageAfter)) {
    if (isWaiting(message.id)) return;
    if (!isFromPerson(message)) continue;
    if (place.kind !== 'direct') guildId ??= (await context.findChannel(place.id)).guild_id;
    const roles = guildId ? await findRoles(guildId, message.author.id) : [];
    const botRoleId = guildId ? context.findBotRole(guildId) : undefined;
    const event = toMessageEvent(message, { rest, place, roles, botId, botRoleId });
    await lanes.persist('store a message', () => intake.receive(event));
  }
}

/** Messages in the history come without their author's roles, which decide access. */
function createRoleFinder({ rest, lanes }: Context) {
  const known = new Map<string, string[]>();
  return async (guildId: string, userId: string): Promise<string[]> => {
    if (!known.has(userId)) {
      try {
        const member = await lanes.persist('look up a member', () =>
          rest.get(Routes.guildMember(guildId, userId)),
        );
        known.set(userId, memberSchema.parse(member).roles);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        known.set(userId, []);
      }
    }
    return known.get(userId) ?? [];
  };
}
