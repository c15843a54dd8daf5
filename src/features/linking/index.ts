import { and, eq, gt, inArray, lt, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Card } from '../../core/card.ts';
import { asCode, findCode, newCode } from '../../core/codes.ts';
import type { Transaction } from '../../core/context.ts';
import { one, UserError } from '../../core/errors.ts';
import type { Feature } from '../../core/feature.ts';
import { defineOperation, type Outcome } from '../../core/operation.ts';
import { conversations } from '../../db/schema/conversations.ts';
import { linkRequests } from '../../db/schema/linking.ts';
import { addDelivery, type Conversation, conversationOf, refresh } from '../conversations/index.ts';
import { absorbUser } from '../users/index.ts';
import { codeCard, joinedCard, LIFE_MINUTES, linkCard, OVER, previewCard, waitingCard } from './cards.ts';

const oneLink = z.object({ linkId: z.uuid() });

const expiry = ({ clock }: Transaction) => new Date(clock.now().getTime() + LIFE_MINUTES * 60_000);
const isAlive = ({ clock }: Transaction) => gt(linkRequests.expiresAt, clock.now());
const within = (ctx: Transaction, { id, userId }: Conversation) => ({ ...ctx, userId, conversationId: id });
const outcome = (status: string, linkId: string, card: Card): Outcome => ({
  result: { status, linkId },
  card: linkCard(linkId, card),
});

async function issue(ctx: Transaction): Promise<Outcome> {
  const { db, userId, conversationId } = ctx;
  await db
    .delete(linkRequests)
    .where(or(eq(linkRequests.userId, userId), lt(linkRequests.expiresAt, ctx.clock.now())));
  const code = newCode();
  const { id } = one(
    await db
      .insert(linkRequests)
      .values({ userId, conversationId, code, expiresAt: expiry(ctx) })
      .returning(),
  );
  return { result: { status: 'issued', linkId: id, code }, card: linkCard(id, codeCard(code)) };
}

async function claim(ctx: Transaction, code: string): Promise<Outcome> {
  const { db } = ctx;
  const [link] = await db
    .update(linkRequests)
    .set({ code: null, partnerConversationId: ctx.conversationId, expiresAt: expiry(ctx) })
    .where(and(eq(linkRequests.code, asCode(code)), isAlive(ctx)))
    .returning();
  if (!link)
    throw new UserError('That code is wrong, used or too old. /link on your other account gives a new one.');
  if (link.userId === ctx.userId) {
    throw new UserError(
      'That code is your own. Send it from your other account, unless that is joined already.',
    );
  }
  // A new card and not an edit, so that the other side is notified.
  const there = within(ctx, await conversationOf({ db, conversationId: link.conversationId }));
  await refresh(there, linkCard(link.id, { note: 'The code has been used.' }));
  await addDelivery(there, linkCard(link.id, await previewCard(db, link.id, link.userId, ctx.userId)));
  return outcome('claimed', link.id, await previewCard(db, link.id, ctx.userId, link.userId));
}

/** The request, locked, if it is alive and this user is one of its two sides. */
async function findMine(ctx: Transaction, linkId: string) {
  const { db } = ctx;
  const [link] = await db
    .select()
    .from(linkRequests)
    .where(and(eq(linkRequests.id, linkId), isAlive(ctx)))
    .for('update');
  if (!link?.partnerConversationId) return null;
  const issuer = await conversationOf({ db, conversationId: link.conversationId });
  const partner = await conversationOf({ db, conversationId: link.partnerConversationId });
  if (issuer.userId === partner.userId) return null;
  if (issuer.userId === ctx.userId)
    return { other: partner, isAgreed: link.partnerConfirmed, mark: { confirmed: true } };
  return partner.userId === ctx.userId
    ? { other: issuer, isAgreed: link.confirmed, mark: { partnerConfirmed: true } }
    : null;
}

const linkAccounts = defineOperation({
  name: 'link_accounts',
  description: 'Join your accounts on two platforms',
  command: {
    name: 'link',
    text: { name: 'code', description: 'The code that your other account was given' },
  },
  input: z.object({ code: z.string().trim().max(100).optional() }),
  async run(ctx, { code }) {
    if ((await conversationOf(ctx)).shared)
      throw new UserError('Use /link in a DM with me, where nobody else sees the code.');
    return code ? claim(ctx, code) : issue(ctx);
  },
});

const cancelLink = defineOperation({
  name: 'cancel_link',
  description: 'Call off joining two accounts',
  input: oneLink,
  async run(ctx, { linkId }) {
    const mine = await findMine(ctx, linkId);
    if (mine) {
      await ctx.db.delete(linkRequests).where(eq(linkRequests.id, linkId));
      await refresh(within(ctx, mine.other), linkCard(linkId, OVER));
    }
    return outcome('over', linkId, OVER);
  },
});

/** Takes a message that is a live code for `/link` with that code. It has to be asked before any task is. */
export const bareLinkCodes: Feature = {
  async interpret(ctx, { text }) {
    const code = findCode(text);
    const isLive = code && (await ctx.db.$count(linkRequests, eq(linkRequests.code, code))) > 0;
    return isLive ? [{ operation: linkAccounts.name, input: { code } }] : null;
  },
};

/** Joins users across the given features' data. */
export function linkingFeature(features: Feature[]): Feature {
  const mergers = features.flatMap((feature) => feature.merge ?? []);
  const confirmLink = defineOperation({
    name: 'confirm_link',
    description: 'Confirm joining two accounts',
    input: oneLink,
    async run(ctx, { linkId }) {
      const mine = await findMine(ctx, linkId);
      if (!mine) return outcome('over', linkId, OVER);
      if (!mine.isAgreed) {
        await ctx.db.update(linkRequests).set(mine.mark).where(eq(linkRequests.id, linkId));
        return outcome('waiting', linkId, waitingCard(linkId));
      }
      // Any other request of theirs was previewed for less than they now hold.
      const both = [ctx.userId, mine.other.userId];
      const theirs = ctx.db
        .select({ id: conversations.id })
        .from(conversations)
        .where(inArray(conversations.userId, both));
      const ended = await ctx.db
        .delete(linkRequests)
        .where(or(inArray(linkRequests.userId, both), inArray(linkRequests.partnerConversationId, theirs)))
        .returning();
      await absorbUser(ctx, mine.other.userId, mergers);
      const joined = await joinedCard(ctx.db, ctx.userId);
      for (const { id, conversationId, partnerConversationId } of ended) {
        for (const side of [conversationId, partnerConversationId ?? conversationId]) {
          const conversation = await conversationOf({ db: ctx.db, conversationId: side });
          await refresh(
            within(ctx, conversation),
            linkCard(id, conversation.userId === ctx.userId ? joined : OVER),
          );
        }
      }
      return outcome('joined', linkId, joined);
    },
  });
  return { operations: [linkAccounts, confirmLink, cancelLink] };
}
