import type { Incoming, Place } from '../platform.ts';
import type { Context } from './context.ts';
import { isRefusal, reasonOf } from './failures.ts';
import { historyMethod, readAfter } from './history.ts';
import { isFromPerson, tsSchema } from './payloads.ts';
import { addressOf, compareTs, placeAt, tsAt } from './places.ts';
import { toMessageEvent } from './translate.ts';

/** How old an unanswered DM may be and still be answered by a new installation. */
const FIRST_LOOK_BACK_MS = 24 * 60 * 60 * 1000;

export interface CatchUp {
  /** Hands over what the place has missed, unless that is done. Call it in the place's lane. */
  finish(placeId: string): Promise<void>;
  /** Leaves the places that are still unread to a newer catch-up, or to the next start. */
  abandon(): void;
}

/** Reads what was missed before a connection was made, a place at a time, with calls that Slack can spare. */
export function startCatchUp(context: Context, store: (event: Incoming) => Promise<void>): CatchUp {
  const { api, lanes, log } = context;
  let isAbandoned = false;
  const unread = lanes.persist('list the conversations', () => listFollowed(context));

  async function readMissed(place: Place, cursor: string): Promise<void> {
    const { channel } = addressOf(place);
    const missed = await lanes.persist('read missed messages', () => readAfter(api, place, cursor));
    for (const message of missed.filter(isFromPerson)) {
      await store(await toMessageEvent(context, channel, message));
      // Nothing follows the thread under a message that was itself missed.
      if (message.reply_count > 0 && place.kind === 'channel' && !place.shared)
        await readMissed(placeAt(channel, message.ts), message.ts);
    }
  }

  async function finish(placeId: string): Promise<void> {
    const places = await unread;
    const followed = places.get(placeId);
    if (!followed) return;
    places.delete(placeId);
    await readMissed(followed.place, followed.cursor).catch((error) => {
      if (!isRefusal(error)) throw error;
      log.debug({ placeId, reason: reasonOf(error) }, 'Skipped a place that is gone or closed');
    });
  }

  async function readAll(): Promise<void> {
    for (const { place } of (await unread).values()) {
      // Waiting happens outside the lane, so a live event in that place need not wait its turn.
      await api.untilSpare(historyMethod(place));
      if (isAbandoned) return;
      await lanes.add(place.id, () => finish(place.id));
    }
  }

  // It rejects only on closing.
  readAll().catch(() => {});
  return {
    finish,
    abandon() {
      isAbandoned = true;
    },
  };
}

async function listFollowed(context: Context) {
  const { intake, log } = context;
  const followedIds = (await intake.followed()).map(({ place }) => place.id);
  for (const ownerId of intake.owners()) {
    await followDirect(context, ownerId, followedIds).catch((error) => {
      log.warn({ ownerId, reason: reasonOf(error) }, 'Could not open the Slack DM with an owner');
    });
  }
  // Several users can follow one thread. Reading from the earliest cursor serves them all.
  const places = new Map<string, { place: Place; cursor: string }>();
  for (const followed of await intake.followed()) {
    const { place, cursor } = followed;
    const isEarliest = compareTs(cursor, places.get(place.id)?.cursor ?? cursor) <= 0;
    if (isEarliest && tsSchema.safeParse(cursor).success) places.set(place.id, followed);
  }
  return places;
}

/** Starts after the last message that is the bot's or has a thread, so that answered ones are left alone. */
async function followDirect({ api, intake, people, botId }: Context, userId: string, followedIds: string[]) {
  const place = await api.openDirect(userId);
  if (followedIds.includes(place.id)) return;
  const oldest = tsAt(Date.now() - FIRST_LOOK_BACK_MS);
  const recent = await readAfter(api, place, oldest);
  const answered = recent.findLast(({ user, reply_count }) => user === botId || reply_count > 0);
  await intake.follow(place, await people.find(userId), answered?.ts ?? oldest);
}
