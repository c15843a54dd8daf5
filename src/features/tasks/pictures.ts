import { and, desc, eq, inArray, isNull, lt } from 'drizzle-orm';
import { z } from 'zod';
import type { Context, Transaction } from '../../core/context.ts';
import type { Schedule } from '../../core/feature.ts';
import type { Picture } from '../../core/model.ts';
import { messages, pictures } from '../../db/schema/tasks.ts';

/** In one message, and in one prompt. */
export const MAX_PICTURES = 4;
const UNUSED_LIFE_MS = 7 * 24 * 60 * 60 * 1000;

export const pictureIds = z
  .array(z.uuid())
  .max(MAX_PICTURES)
  .default([])
  .describe('Ids of images that came with it');

export async function storePicture(ctx: Transaction, picture: Picture & { id: string }): Promise<void> {
  await ctx.db.insert(pictures).values({ ...picture, userId: ctx.userId, createdAt: ctx.clock.now() });
}

export async function attachPictures(
  { db, userId }: Transaction,
  ids: string[],
  messageId: string,
): Promise<void> {
  await db
    .update(pictures)
    .set({ messageId })
    .where(and(inArray(pictures.id, ids), eq(pictures.userId, userId), isNull(pictures.messageId)));
}

/** The task's newest images, oldest first, each with its message's place. */
export async function latestPictures({ db, taskId }: Context): Promise<(Picture & { position: number })[]> {
  if (!taskId) return [];
  const newest = await db
    .select({ position: messages.position, mediaType: pictures.mediaType, bytes: pictures.bytes })
    .from(pictures)
    .innerJoin(messages, eq(messages.id, pictures.messageId))
    .where(eq(messages.taskId, taskId))
    .orderBy(desc(messages.position), desc(pictures.createdAt))
    .limit(MAX_PICTURES);
  return newest.reverse();
}

export const dropUnusedPictures: Schedule = {
  kind: 'drop-unused-pictures',
  at: '00:00',
  owner: 'installation',
  async run({ db, clock }) {
    const isOld = lt(pictures.createdAt, new Date(clock.now().getTime() - UNUSED_LIFE_MS));
    await db.delete(pictures).where(and(isNull(pictures.messageId), isOld));
  },
};
