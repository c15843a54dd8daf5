import { and, eq, lt } from 'drizzle-orm';
import type { Context, Transaction } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import type { Schedule } from '../../core/feature.ts';
import { uploads } from '../../db/schema/sources.ts';

export interface Upload {
  id: string;
  name: string;
  bytes: Uint8Array;
}

const UNUSED_UPLOAD_LIFE_MS = 7 * 24 * 60 * 60 * 1000;

const theirs = (ctx: Context, id: string) => and(eq(uploads.id, id), eq(uploads.userId, ctx.userId));

export async function storeUpload(ctx: Transaction, upload: Upload): Promise<void> {
  await ctx.db.insert(uploads).values({ ...upload, userId: ctx.userId, createdAt: ctx.clock.now() });
}

export async function loadUpload(ctx: Context, id: string): Promise<Upload> {
  const [upload] = await ctx.db.select().from(uploads).where(theirs(ctx, id));
  if (!upload) throw new UserError('I no longer have that file. Please attach it again.');
  return upload;
}

export async function dropUpload(ctx: Transaction, id: string): Promise<void> {
  await ctx.db.delete(uploads).where(theirs(ctx, id));
}

/** A file stays unread for as long as the question of where to use it stays unanswered. */
export const dropUnusedUploads: Schedule = {
  kind: 'drop-unused-uploads',
  at: '00:00',
  owner: 'installation',
  async run({ db, clock }) {
    await db
      .delete(uploads)
      .where(lt(uploads.createdAt, new Date(clock.now().getTime() - UNUSED_UPLOAD_LIFE_MS)));
  },
};
