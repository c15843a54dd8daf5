import { integer, pgTable, primaryKey, text, unique, uuid } from 'drizzle-orm/pg-core';
import { bytea, createdAt, id, instant } from './columns.ts';
import { taskId } from './tasks.ts';
import { userId } from './users.ts';

export const sources = pgTable(
  'sources',
  {
    id: id(),
    userId: userId(),
    /** `arxiv:…`, `doi:…`, `url:…`, or `file:` and a hash of the bytes. */
    identity: text().notNull(),
    url: text(),
    title: text().notNull(),
    coverage: text({ enum: ['full', 'partial', 'abstract', 'none'] }).notNull(),
    coverageReason: text(),
    pageCount: integer(),
    /** Rises whenever the passages are replaced. */
    revision: integer().notNull().default(1),
    keptForLaterAt: instant(),
    readAt: createdAt(),
    createdAt: createdAt(),
  },
  (table) => [unique('sources_identity').on(table.userId, table.identity)],
);

const sourceId = () =>
  uuid()
    .notNull()
    .references(() => sources.id, { onDelete: 'cascade' });

export const passages = pgTable(
  'passages',
  {
    id: id(),
    userId: userId(),
    sourceId: sourceId(),
    position: integer().notNull(),
    text: text().notNull(),
    page: integer(),
    section: text(),
  },
  (table) => [unique('passages_position').on(table.sourceId, table.position)],
);

export const taskSources = pgTable(
  'task_sources',
  {
    taskId: taskId().notNull(),
    sourceId: sourceId(),
    userId: userId(),
    /** From 0, which is the task's main source. */
    position: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.taskId, table.sourceId] })],
);

/** A file between its arrival and its reading. Only its text is kept after that. */
export const uploads = pgTable('uploads', {
  id: id(),
  userId: userId(),
  name: text().notNull(),
  bytes: bytea().notNull(),
  createdAt: createdAt(),
});
