import { and, desc, eq, isNotNull } from 'drizzle-orm';
import type { Context } from '../../core/context.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { conversations } from '../../db/schema/conversations.ts';

export type Conversation = typeof conversations.$inferSelect;
type NewConversation = typeof conversations.$inferInsert;

export async function conversationOf(ctx: Pick<Context, 'db' | 'conversationId'>): Promise<Conversation> {
  return one(await ctx.db.select().from(conversations).where(eq(conversations.id, ctx.conversationId)));
}

export async function findConversation(
  db: Db,
  { platform, placeId, userId }: Pick<Conversation, 'platform' | 'placeId' | 'userId'>,
): Promise<Conversation | undefined> {
  const [found] = await db
    .select()
    .from(conversations)
    .where(
      and(
        eq(conversations.platform, platform),
        eq(conversations.placeId, placeId),
        eq(conversations.userId, userId),
      ),
    );
  return found;
}

export async function ensureConversation(db: Db, values: NewConversation): Promise<Conversation> {
  const found = await findConversation(db, values);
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

/** The user's direct conversation on a platform, if they have one. */
export async function directConversation(
  db: Db,
  { userId, platform }: Pick<Conversation, 'userId' | 'platform'>,
): Promise<Conversation | undefined> {
  const [found] = await db
    .select()
    .from(conversations)
    .where(
      and(
        eq(conversations.userId, userId),
        eq(conversations.platform, platform),
        eq(conversations.kind, 'direct'),
      ),
    );
  return found;
}

/** Those whose history is read on connecting, most recently used first. */
export function followedConversations(db: Db, platform: string): Promise<Conversation[]> {
  return db
    .select()
    .from(conversations)
    .where(and(eq(conversations.platform, platform), isNotNull(conversations.cursor)))
    .orderBy(desc(conversations.activeAt));
}
