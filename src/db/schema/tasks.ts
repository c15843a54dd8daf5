import { sql } from 'drizzle-orm';
import {
  boolean,
  index,
  integer,
  jsonb,
  pgTable,
  text,
  unique,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import type { ModelMessage } from '../../core/model.ts';
import { bytea, createdAt, id, instant } from './columns.ts';
import { conversationId } from './conversations.ts';
import { userId } from './users.ts';

export const tasks = pgTable(
  'tasks',
  {
    id: id(),
    userId: userId(),
    /** Such as `codde-20260304-007`. */
    label: text().notNull(),
    kind: text().notNull(),
    stage: text().notNull(),
    title: text().notNull(),
    /** The message that it has its title from, for as long as it has. */
    titleOrigin: text(),
    /** Where the user last worked on it, and so where its replies go. */
    conversationId: conversationId(),
    /** Counts the transcript's messages, and so orders them. */
    lastPosition: integer().notNull().default(0),
    /** Stands in for the messages up to `summaryUpTo` once they no longer fit the model's context. */
    summary: text(),
    summaryUpTo: integer().notNull().default(0),
    createdAt: createdAt(),
    activeAt: createdAt(),
  },
  (table) => [unique('tasks_label').on(table.userId, table.label)],
);

export const taskId = () => uuid().references(() => tasks.id, { onDelete: 'cascade' });

export const messages = pgTable(
  'messages',
  {
    id: id(),
    userId: userId(),
    taskId: taskId().notNull(),
    position: integer().notNull(),
    /** An `event` is something that happened in the task, such as a save, told in the program's words. */
    role: text({ enum: ['user', 'assistant', 'event'] }).notNull(),
    text: text().notNull(),
    /** Set when the message asks for something, such as `hint`, instead of saying something. */
    cue: text(),
    awaitsReply: boolean().notNull().default(false),
    /** `<platform>:<message id>`, so that an edit or a deletion there finds it. */
    origin: text(),
    createdAt: createdAt(),
  },
  (table) => [
    unique('messages_position').on(table.taskId, table.position),
    index('messages_origin').on(table.origin),
  ],
);

/** An image that came with a message, made ready for a model. It has no message until its task is chosen. */
export const pictures = pgTable(
  'pictures',
  {
    id: id(),
    userId: userId(),
    messageId: uuid().references(() => messages.id, { onDelete: 'cascade' }),
    mediaType: text().notNull(),
    bytes: bytea().notNull(),
    createdAt: createdAt(),
  },
  (table) => [index('pictures_message').on(table.messageId)],
);

export const turns = pgTable(
  'turns',
  {
    id: id(),
    userId: userId(),
    taskId: taskId().notNull(),
    status: text({ enum: ['running', 'done', 'stopped'] }).notNull(),
    /** Kept free in the transcript for the reply, which answers the messages before it. */
    position: integer().notNull(),
    attempts: integer().notNull().default(0),
    /** Tool calls and their results so far. A retry resumes after them. */
    steps: jsonb().$type<ModelMessage[]>().notNull().default([]),
    reasoning: text().notNull().default(''),
    stopRequested: boolean().notNull().default(false),
    createdAt: createdAt(),
    finishedAt: instant(),
  },
  (table) => [
    index('turns_task').on(table.taskId, table.createdAt),
    uniqueIndex('turns_one_running').on(table.taskId).where(sql`${table.status} = 'running'`),
  ],
);

/** Slow operations that wait for their place in a task. A row goes in the transaction that commits its effect. */
export const requests = pgTable(
  'requests',
  {
    id: id(),
    userId: userId(),
    taskId: taskId().notNull(),
    /** Drawn from the same count as the task's messages. */
    position: integer().notNull(),
    operation: text().notNull(),
    input: jsonb().$type<Record<string, unknown>>().notNull(),
    actor: text().notNull(),
    attempts: integer().notNull().default(0),
    createdAt: createdAt(),
  },
  (table) => [unique('requests_position').on(table.taskId, table.position)],
);
