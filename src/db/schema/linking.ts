import { boolean, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { id, instant } from './columns.ts';
import { conversationId, conversations } from './conversations.ts';
import { userId } from './users.ts';

/** Two users on their way to becoming one. Each side is the conversation in which it confirms. */
export const linkRequests = pgTable('link_requests', {
  id: id(),
  userId: userId(),
  conversationId: conversationId(),
  confirmed: boolean().notNull().default(false),
  /** Null once it has been used. */
  code: text().unique(),
  partnerConversationId: uuid().references(() => conversations.id, { onDelete: 'cascade' }),
  partnerConfirmed: boolean().notNull().default(false),
  expiresAt: instant().notNull(),
});
