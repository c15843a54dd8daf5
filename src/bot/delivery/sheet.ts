import { randomBytes } from 'node:crypto';
import { and, asc, eq, inArray } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { deliveryParts } from '../../db/schema/deliveries.ts';
import type { Delivery } from '../../features/conversations/index.ts';
import { fingerprint } from '../buttons.ts';
import { type Outgoing, type Place, type Surface, SurfaceError } from '../platform.ts';

/** How far the platform's clock may be behind the database's. */
const CLOCK_SKEW_MS = 60_000;

export interface Wall {
  db: Db;
  surface: Surface;
  /** Runs work that posts in a place, one at a time: a post in flight would look like one that was lost. */
  inTurn<Value>(placeId: string, work: () => Promise<Value>): Promise<Value>;
}

export type Sheet = Awaited<ReturnType<typeof openSheet>>;

/** `tried` without a message id means that the post may or may not have taken effect. */
type Part = typeof deliveryParts.$inferSelect & { tried: boolean };

const newKey = () => randomBytes(15).toString('base64url');

/** The messages of one delivery. However often `show` fails, one that succeeds leaves exactly what it was given. */
export async function openSheet(
  { db, surface, inTurn }: Wall,
  place: Place,
  { id: deliveryId, userId }: Delivery,
) {
  const ofDelivery = eq(deliveryParts.deliveryId, deliveryId);
  const rowOf = ({ index }: Part) => and(ofDelivery, eq(deliveryParts.index, index));
  const stored = await db.select().from(deliveryParts).where(ofDelivery).orderBy(asc(deliveryParts.index));
  const parts: Part[] = stored.map((row) => ({ ...row, tried: true }));
  // Until `close` says otherwise, a crash leaves it unknown what the messages show.
  if (stored.some(({ shown }) => shown))
    await db.update(deliveryParts).set({ shown: null }).where(ofDelivery);

  async function partAt(index: number): Promise<Part> {
    if (parts[index]) return parts[index];
    const row = one(
      await db.insert(deliveryParts).values({ deliveryId, index, userId, key: newKey() }).returning(),
    );
    parts[index] = { ...row, tried: false };
    return parts[index];
  }

  async function record(part: Part, changes: Partial<Pick<Part, 'key' | 'messageId'>>): Promise<void> {
    await db.update(deliveryParts).set(changes).where(rowOf(part));
    Object.assign(part, changes);
  }

  async function unclaimed(messageIds: string[]): Promise<string | undefined> {
    const claimed = await db.select().from(deliveryParts).where(inArray(deliveryParts.messageId, messageIds));
    return messageIds.find((id) => !claimed.some(({ messageId }) => messageId === id));
  }

  async function adoptLostPost(part: Part): Promise<void> {
    if (part.messageId || !part.tried) return;
    await inTurn(place.id, async () => {
      const since = new Date(part.createdAt.getTime() - CLOCK_SKEW_MS);
      const messageId = await unclaimed(await surface.postedSince(place, since));
      if (messageId) await record(part, { messageId });
    });
  }

  async function post(part: Part, message: Outgoing): Promise<void> {
    const isRepeat = part.tried;
    part.tried = true;
    await inTurn(place.id, async () => {
      // The platform answers a repeated key with the earlier message, which another part may have adopted.
      let messageId = await surface.post(place, message, part.key);
      if (isRepeat && !(await unclaimed([messageId]))) {
        await record(part, { key: newKey() });
        messageId = await surface.post(place, message, part.key);
      }
      await record(part, { messageId });
    });
    if (!isRepeat) part.shown = fingerprint(message);
  }

  async function removeFrom(index: number): Promise<void> {
    for (const part of parts.slice(index).reverse()) {
      await adoptLostPost(part);
      part.shown = null;
      if (part.messageId) await surface.remove(place, part.messageId);
      await db.delete(deliveryParts).where(rowOf(part));
      parts.pop();
    }
  }

  async function put(index: number, message: Outgoing): Promise<void> {
    const part = await partAt(index);
    await adoptLostPost(part);
    if (!part.messageId) await post(part, message);
    if (!part.messageId || part.shown === fingerprint(message)) return;
    try {
      part.shown = null;
      await surface.edit(place, part.messageId, message);
      part.shown = fingerprint(message);
    } catch (error) {
      if (!(error instanceof SurfaceError && error.code === 'message-gone')) throw error;
      // The later parts are posted anew as well, so that they stay in order.
      await removeFrom(index);
      await post(await partAt(index), message);
    }
  }

  return {
    /** Commits the first part's row ahead of time, so that its post waits for nothing. */
    async getReady(): Promise<void> {
      await partAt(0);
    },

    async show(card: Outgoing): Promise<void> {
      const isBlank = !(card.title || card.body || card.note || card.fields?.length);
      const messages = isBlank ? [] : surface.layOut(card);
      for (const [index, message] of messages.entries()) await put(index, message);
      await removeFrom(messages.length);
    },

    async close(): Promise<void> {
      for (const part of parts) {
        if (!part.tried) await db.delete(deliveryParts).where(rowOf(part));
        else if (part.shown) await db.update(deliveryParts).set({ shown: part.shown }).where(rowOf(part));
      }
    },
  };
}
