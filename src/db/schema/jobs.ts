import { jsonb, pgTable, text, unique, uuid } from 'drizzle-orm/pg-core';
import { createdAt, id, instant } from './columns.ts';
import { users } from './users.ts';

/** Unfinished jobs. This is the truth; the queue holds only their ids and can be rebuilt from it. */
export const outbox = pgTable('outbox', {
  id: id(),
  queue: text().notNull(),
  name: text().notNull(),
  payload: jsonb().$type<Record<string, string>>().notNull(),
  createdAt: createdAt(),
});

export const leases = pgTable('leases', {
  key: text().primaryKey(),
  token: uuid().notNull(),
  /** `<pid>@<host>`. */
  holder: text().notNull(),
  expiresAt: instant().notNull(),
});

/** A row claims one run of a schedule. Without a user, the run is the installation's. */
export const scheduleRuns = pgTable(
  'schedule_runs',
  {
    id: id(),
    userId: uuid().references(() => users.id, { onDelete: 'cascade' }),
    kind: text().notNull(),
    localDate: text().notNull(),
    createdAt: createdAt(),
  },
  (table) => [unique('schedule_runs_once').on(table.userId, table.kind, table.localDate).nullsNotDistinct()],
);
