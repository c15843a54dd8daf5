import { sql } from 'drizzle-orm';
import { boolean, pgTable, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import { createdAt, id, instant } from './columns.ts';

export const users = pgTable(
  'users',
  {
    id: id(),
    isOwner: boolean().notNull().default(false),
    /** An IANA name. Null means the host's zone. */
    timeZone: text(),
    interests: text().array().notNull().default([]),
    welcomedAt: instant(),
    createdAt: createdAt(),
  },
  (table) => [uniqueIndex('users_one_owner').on(table.isOwner).where(sql`${table.isOwner}`)],
);

/** Every table of user data has this column, so that export, erasure and merging can be written once. */
export const userId = () =>
  uuid()
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' });

export const accounts = pgTable(
  'accounts',
  {
    platform: text().notNull(),
    accountId: text().notNull(),
    userId: userId(),
    name: text().notNull(),
    /** It is the owner on its platform while `CODDE_OWNER` names none there. */
    ownsByDefault: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.platform, table.accountId] })],
);
