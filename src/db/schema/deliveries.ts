import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, primaryKey, text, unique, uuid } from 'drizzle-orm/pg-core';
import type { Card } from '../../core/card.ts';
import { createdAt, id } from './columns.ts';
import { conversationId } from './conversations.ts';
import { taskId } from './tasks.ts';
import { userId } from './users.ts';

/** Platform events that have been taken in, which makes a second delivery of one harmless. */
export const receipts = pgTable(
  'receipts',
  {
    key: text().primaryKey(),
    userId: userId(),
    conversationId: conversationId(),
    taskId: taskId(),
    /** The platform's message, so that a reply or reaction to it finds the task. */
    messageId: text(),
    /** What was spoken in it, which an edit of its text leaves standing. */
    heard: text(),
    createdAt: createdAt(),
  },
  (table) => [index('receipts_message').on(table.messageId)],
);

/** What a conversation should show. A turn's reply has the turn's id. */
export const deliveries = pgTable(
  'deliveries',
  {
    id: id(),
    userId: userId(),
    conversationId: conversationId(),
    taskId: taskId(),
    position: integer().notNull(),
    card: jsonb().$type<Card>().notNull(),
    /** `answered` went out as the direct answer to a command or click, and is never edited. */
    status: text({ enum: ['streaming', 'pending', 'delivered', 'answered', 'refused'] }).notNull(),
    revision: integer().notNull().default(1),
    createdAt: createdAt(),
  },
  (table) => [
    unique('deliveries_position').on(table.conversationId, table.position),
    index('deliveries_pending').on(table.conversationId).where(sql`${table.status} = 'pending'`),
    index('deliveries_task').on(table.taskId),
  ],
);

/** One platform message of a delivery. The row is committed before posting: no message id means outcome unknown. */
export const deliveryParts = pgTable(
  'delivery_parts',
  {
    deliveryId: uuid()
      .notNull()
      .references(() => deliveries.id, { onDelete: 'cascade' }),
    index: integer().notNull(),
    userId: userId(),
    key: text().notNull(),
    messageId: text(),
    /** A hash of what the message shows. Null while that is unsure. */
    shown: text(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.deliveryId, table.index] }),
    index('delivery_parts_message').on(table.messageId),
  ],
);
