import { boolean, index, integer, numeric, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { createdAt, id } from './columns.ts';
import { tasks } from './tasks.ts';
import { userId } from './users.ts';

export const modelCalls = pgTable(
  'model_calls',
  {
    id: id(),
    userId: userId(),
    taskId: uuid().references(() => tasks.id, { onDelete: 'set null' }),
    model: text().notNull(),
    tier: integer().notNull(),
    purpose: text().notNull(),
    /** While a call is `reserved`, its cost is the most that it can come to. */
    status: text({ enum: ['reserved', 'ok', 'failed'] }).notNull(),
    inputTokens: integer().notNull().default(0),
    cachedTokens: integer().notNull().default(0),
    outputTokens: integer().notNull().default(0),
    reasoningTokens: integer().notNull().default(0),
    costUsd: numeric({ precision: 14, scale: 8, mode: 'number' }).notNull(),
    estimated: boolean().notNull().default(true),
    /** The user's day, whose budget it counts against. */
    localDate: text().notNull(),
    createdAt: createdAt(),
  },
  (table) => [
    index('model_calls_time').on(table.createdAt),
    index('model_calls_day').on(table.userId, table.localDate),
  ],
);
