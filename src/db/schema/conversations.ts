import { boolean, integer, pgTable, text, unique, uuid } from 'drizzle-orm/pg-core';
import { createdAt, id } from './columns.ts';
import { userId } from './users.ts';

/** One user in one place: a DM, a thread, a channel or the terminal. */
export const conversations = pgTable(
  'conversations',
  {
    id: id(),
    userId: userId(),
    platform: text().notNull(),
    placeId: text().notNull(),
    kind: text({ enum: ['direct', 'thread', 'channel'] }).notNull(),
    /** Others can read along. */
    shared: boolean().notNull().default(false),
    parentPlaceId: text(),
    /** The user's account on the platform. */
    accountId: text(),
    /** The name last given to the thread. */
    placeName: text(),
    /** The queue whose workers can reach this place. */
    queue: text().notNull(),
    /** No foreign key: tasks refer to conversations, and a cycle would complicate restoring. */
    currentTaskId: uuid(),
    cursor: text(),
    /** Counts the deliveries, and so orders them. */
    lastPosition: integer().notNull().default(0),
    activeAt: createdAt(),
  },
  (table) => [unique('conversations_place').on(table.platform, table.placeId, table.userId)],
);

export const conversationId = () =>
  uuid()
    .notNull()
    .references(() => conversations.id, { onDelete: 'cascade' });
