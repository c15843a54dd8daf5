import { index, integer, jsonb, pgTable, primaryKey, text, unique, uuid } from 'drizzle-orm/pg-core';
import { createdAt, id } from './columns.ts';
import { sources } from './sources.ts';
import { tasks } from './tasks.ts';
import { userId } from './users.ts';

/** Words that code found in a source. A copy, so that it outlives a new reading of the source. */
export interface Citation {
  sourceId: string;
  /** Set where the task had several sources. */
  sourceTitle?: string;
  quote: string;
  page: number | null;
  section: string | null;
}

export interface Finding {
  /** `compare` pairs the user's words with a passage when no model could judge them. */
  verdict: 'right' | 'wrong' | 'missed' | 'compare';
  /** The user's own words. Null for what they never covered. */
  said: string | null;
  comment: string | null;
  citation: Citation;
  /** The user has answered this contradiction, so a later check does not raise it again. */
  settled?: boolean;
}

export interface SourceCheck {
  findings: Finding[];
  /** Why right and wrong could not be judged, if they could not. */
  unjudged: string | null;
}

export const concepts = pgTable(
  'concepts',
  {
    id: id(),
    userId: userId(),
    title: text().notNull(),
    coreInsight: text().notNull(),
    domain: text(),
    tags: text().array().notNull().default([]),
    sourceId: uuid().references(() => sources.id, { onDelete: 'set null' }),
    /** The passage nearest to the insight. */
    passage: jsonb().$type<Citation>(),
    taskId: uuid().references(() => tasks.id, { onDelete: 'set null' }),
    /** The stretch of the task's transcript that it was drawn from: after `explainedFrom`, up to `explainedUpTo`. */
    explainedFrom: integer().notNull().default(0),
    explainedUpTo: integer().notNull().default(0),
    /** A contradiction is settled as `corrected` by a new insight, or as `defended` by standing by it. */
    standing: text({ enum: ['unchecked', 'consistent', 'contradicted', 'corrected', 'defended'] })
      .notNull()
      .default('unchecked'),
    sourceCheck: jsonb().$type<SourceCheck>(),
    writeUp: text(),
    /** Rises with every save, edit and undo, so that a button can tell whether its card is stale. */
    version: integer().notNull().default(1),
    createdAt: createdAt(),
    updatedAt: createdAt(),
  },
  (table) => [
    unique('concepts_one_per_idea').on(table.taskId, table.explainedFrom),
    index('concepts_user').on(table.userId, table.updatedAt),
  ],
);

export type ConceptState = Pick<
  typeof concepts.$inferSelect,
  | 'title'
  | 'coreInsight'
  | 'domain'
  | 'tags'
  | 'passage'
  | 'explainedUpTo'
  | 'standing'
  | 'sourceCheck'
  | 'writeUp'
>;

/** What a concept was before each change. Undo takes the newest back. */
export const conceptVersions = pgTable(
  'concept_versions',
  {
    conceptId: uuid()
      .notNull()
      .references(() => concepts.id, { onDelete: 'cascade' }),
    version: integer().notNull(),
    userId: userId(),
    state: jsonb().$type<ConceptState>().notNull(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.conceptId, table.version] })],
);
