import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import type { Context, Transaction } from '../../core/context.ts';
import { one, UserError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { type ConceptState, concepts, conceptVersions } from '../../db/schema/concepts.ts';
import { sources } from '../../db/schema/sources.ts';
import { tasks } from '../../db/schema/tasks.ts';

type Row = typeof concepts.$inferSelect;

export interface Concept extends Row {
  sourceTitle: string | null;
  sourceUrl: string | null;
  taskLabel: string | null;
}

export const LIMITS = { title: 250, coreInsight: 1000, domain: 80, tag: 40, tags: 12 };

const line = (limit: number) =>
  z
    .string({ error: 'text is needed' })
    .transform(oneLine)
    .pipe(z.string().max(limit, `at most ${limit} characters`));
const filledLine = (limit: number) => line(limit).refine(Boolean, 'must not be empty');

export function tidyTags(tags: string[]): string[] {
  return [...new Set(tags.map((tag) => oneLine(tag).replace(/^#/, '')).filter(Boolean))];
}

/** What a user may write on a concept. Forms give the tags as one line. */
export const conceptFields = z.object({
  title: filledLine(LIMITS.title),
  coreInsight: filledLine(LIMITS.coreInsight),
  domain: line(LIMITS.domain)
    .transform((domain) => domain || null)
    .nullish(),
  tags: z
    .union([z.array(z.string()), z.string().transform((tags) => tags.split(/[,，、]/))])
    .transform(tidyTags)
    .pipe(z.array(line(LIMITS.tag)).max(LIMITS.tags, `at most ${LIMITS.tags} tags`))
    .optional(),
});

export function describeConcept(concept: Concept) {
  const { id, title, coreInsight, sourceUrl, sourceTitle, domain, tags, standing, writeUp } = concept;
  const connections: string[] = [];
  const taskId = concept.taskLabel;
  return {
    id,
    title,
    coreInsight,
    sourceUrl,
    sourceTitle,
    domain,
    tags,
    connections,
    taskId,
    standing,
    writeUp,
  };
}

/** Most recently changed first. */
export async function findConcepts(ctx: Pick<Context, 'db' | 'userId'>, where?: SQL): Promise<Concept[]> {
  const rows = await ctx.db
    .select({ concept: concepts, sourceTitle: sources.title, sourceUrl: sources.url, taskLabel: tasks.label })
    .from(concepts)
    .leftJoin(sources, eq(sources.id, concepts.sourceId))
    .leftJoin(tasks, eq(tasks.id, concepts.taskId))
    .where(and(eq(concepts.userId, ctx.userId), where))
    .orderBy(desc(concepts.updatedAt));
  return rows.map(({ concept, ...joined }) => ({ ...concept, ...joined }));
}

export async function findConcept(ctx: Context, id: string): Promise<Concept | undefined> {
  return (await findConcepts(ctx, eq(concepts.id, id)))[0];
}

export async function conceptOf(ctx: Context, id: string): Promise<Concept> {
  const concept = await findConcept(ctx, id);
  if (!concept) throw new UserError('That concept is not in your library. /concepts shows what is.');
  return concept;
}

export async function createConcept(
  ctx: Transaction,
  values: Omit<typeof concepts.$inferInsert, 'userId'>,
): Promise<Concept> {
  const now = ctx.clock.now();
  const created = await ctx.db
    .insert(concepts)
    .values({ ...values, userId: ctx.userId, createdAt: now, updatedAt: now })
    .returning({ id: concepts.id });
  return conceptOf(ctx, one(created).id);
}

/** Records what was found out or written about a concept. That is no step for Undo. */
export async function annotateConcept(ctx: Transaction, id: string, changes: Partial<Row>): Promise<Concept> {
  await ctx.db
    .update(concepts)
    .set(changes)
    .where(and(eq(concepts.id, id), eq(concepts.userId, ctx.userId)));
  return conceptOf(ctx, id);
}

function stateOf(concept: Row): ConceptState {
  const { title, coreInsight, domain, tags, passage, explainedUpTo, standing, sourceCheck, writeUp } =
    concept;
  return { title, coreInsight, domain, tags, passage, explainedUpTo, standing, sourceCheck, writeUp };
}

/** A change that Undo can take back. One that changes nothing leaves no step. */
export async function reviseConcept(
  ctx: Transaction,
  id: string,
  changes: Partial<ConceptState>,
): Promise<Concept> {
  const before = await conceptOf(ctx, id);
  const state = stateOf(before);
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  if (isDeepStrictEqual({ ...state, ...given }, state)) return before;
  const { version } = before;
  await ctx.db.insert(conceptVersions).values({ conceptId: id, userId: ctx.userId, version, state });
  return annotateConcept(ctx, id, { ...given, version: version + 1, updatedAt: ctx.clock.now() });
}

/** Takes back the latest change. Where that was the first save, the concept goes and this gives null. */
export async function revertConcept(ctx: Transaction, { id, version }: Concept): Promise<Concept | null> {
  const ofConcept = eq(conceptVersions.conceptId, id);
  const [previous] = await ctx.db
    .select()
    .from(conceptVersions)
    .where(ofConcept)
    .orderBy(desc(conceptVersions.version))
    .limit(1);
  if (!previous) {
    await ctx.db.delete(concepts).where(eq(concepts.id, id));
    return null;
  }
  await ctx.db.delete(conceptVersions).where(and(ofConcept, eq(conceptVersions.version, previous.version)));
  return annotateConcept(ctx, id, { ...previous.state, version: version + 1, updatedAt: ctx.clock.now() });
}
