import { and, desc, eq, isNotNull } from 'drizzle-orm';
import type { Context } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import type { Merger } from '../../core/feature.ts';
import { conversations } from '../../db/schema/conversations.ts';

export type Conversation = typeof conversations.$inferSelect;
type NewConversation = typeof conversations.$inferInsert;

export async function conversationOf(ctx: Pick<Context, 'db' | 'conversationId'>): Promise<Conversation> {
  return one(await ctx.db.select().from(conversations).where(eq(conversations.id, ctx.conversationId)));
}

type Traits = Partial<
  Pick<Conversation, 'userId' | 'platform' | 'placeId' | 'kind' | 'shared'> & {
    currentTaskId: string;
    parentPlaceId: string;
  }
>;

/** Most recently used first. */
export function findConversations(db: Db, traits: Traits): Promise<Conversation[]> {
  const matches = Object.entries(traits).map(([name, value]) =>
    eq(conversations[name as keyof Traits], value),
  );
  return db
    .select()
    .from(conversations)
    .where(and(...matches))
    .orderBy(desc(conversations.activeAt));
}

export async function ensureConversation(db: Db, values: NewConversation): Promise<Conversation> {
  const { userId, platform, placeId } = values;
  const [found] = await findConversations(db, { userId, platform, placeId });
  if (found) return found;
  const [made] = await db.insert(conversations).values(values).onConflictDoNothing().returning();
  return made ?? ensureConversation(db, values);
}

export async function updateConversation(
  db: Db,
  id: string,
  changes: Partial<NewConversation>,
): Promise<void> {
  await db.update(conversations).set(changes).where(eq(conversations.id, id));
}

/** Those whose history is read on connecting, most recently used first. */
export function followedConversations(db: Db, platform: string): Promise<Conversation[]> {
  return db
    .select()
    .from(conversations)
    .where(and(eq(conversations.platform, platform), isNotNull(conversations.cursor)))
    .orderBy(desc(conversations.activeAt));
}

/** In a channel, the task of the user's most recently used thread there. */
export async function nearbyTaskId(
  db: Db,
  { userId, platform, placeId, kind }: Conversation,
): Promise<string | null> {
  const threads =
    kind === 'channel' ? await findConversations(db, { userId, platform, parentPlaceId: placeId }) : [];
  return threads.find(({ currentTaskId }) => currentTaskId)?.currentTaskId ?? null;
}

/** Where both users have been in one place, the other's conversation is kept under a name that nothing leads to. */
export const retireTwinConversations: Merger = async ({ db, userId }, fromUserId) => {
  for (const { id, platform, placeId } of await findConversations(db, { userId: fromUserId })) {
    const twins = await findConversations(db, { userId, platform, placeId });
    if (twins.length > 0)
      await updateConversation(db, id, { placeId: `${placeId}#${id}`, cursor: null, currentTaskId: null });
  }
};
