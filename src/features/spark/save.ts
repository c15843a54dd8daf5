import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Context, Transaction } from '../../core/context.ts';
import { defineOperation, type Outcome } from '../../core/operation.ts';
import { escapeMarkdown } from '../../core/text.ts';
import { concepts } from '../../db/schema/concepts.ts';
import {
  annotateConcept,
  type Concept,
  conceptCard,
  createConcept,
  describeConcept,
  findConcepts,
  reviseConcept,
  statementsIn,
  textsOf,
} from '../concepts/index.ts';
import { citeNearest, materialOf, openingOf, type Source, setKeptForLater } from '../sources/index.ts';
import {
  addEvent,
  addMessage,
  type Message,
  request,
  taskOf,
  transcriptOf,
  updateTask,
} from '../tasks/index.ts';
import { distil } from './distil.ts';

/** Marks the event at which the user turned to another idea. Each stretch between two gives one concept. */
export const ANOTHER_IDEA = 'another-idea';

const turningPoints = (transcript: Message[]) =>
  transcript.filter(({ cue }) => cue === ANOTHER_IDEA).map(({ position }) => position);

async function savedFrom(ctx: Context, taskId: string, from: number): Promise<Concept | undefined> {
  return (await findConcepts(ctx, and(eq(concepts.taskId, taskId), eq(concepts.explainedFrom, from))))[0];
}

async function nothingToSave(
  ctx: Transaction,
  source: Source | undefined,
  isFirstIdea: boolean,
): Promise<Outcome> {
  const invitation = 'Explain it in your own words, and save again for a concept.';
  if (!source || !isFirstIdea) {
    return { result: { status: 'nothing' }, card: { body: `There is nothing to save yet. ${invitation}` } };
  }
  await setKeptForLater(ctx, source, true);
  const body = `🔖 Kept **${escapeMarkdown(source.title)}** for later: it waits in \`/tasks\`. ${invitation}`;
  return { result: { status: 'kept' }, card: { body } };
}

export const saveSession = defineOperation({
  name: 'save_session',
  description: 'Save what you explained as a concept',
  command: { name: 'save' },
  inTask: true,
  input: z.object({
    writeUp: z.boolean().default(false).describe('Also write it up'),
    explainedFrom: z
      .int()
      .min(0)
      .optional()
      .describe('Where in the transcript the idea begins; by default, the latest'),
  }),

  async prepare(ctx, { explainedFrom }) {
    const task = await taskOf(ctx);
    const transcript = await transcriptOf(ctx);
    const askedAt = ctx.askedAt ?? task.lastPosition + 1;
    const turns = turningPoints(transcript);
    const from = turns.findLast((position) => position <= (explainedFrom ?? askedAt)) ?? 0;
    const upTo = Math.min(askedAt - 1, turns.find((position) => position > from) ?? Infinity);

    const saved = await savedFrom(ctx, task.id, from);
    const material = await materialOf(ctx);
    const [main] = material.sources;
    const subject = main && main.coverage !== 'none' ? main.title : task.title;
    const lastSave = saved?.explainedUpTo ?? from;
    const since = textsOf(statementsIn(transcript, lastSave, upTo));
    const draft =
      since.length === 0
        ? null
        : await distil(ctx, {
            subject,
            theme: [subject, ...openingOf(material).map(({ text }) => text)].join(' '),
            plainTitle: from === 0 && main?.coverage !== 'none' ? task.title : null,
            before: textsOf(statementsIn(transcript, from, lastSave)),
            since,
            saved,
          });
    const [nearby] = draft ? material.search([[draft.coreInsight, 1]]) : [];
    const passage = draft && nearby ? citeNearest(nearby, draft.coreInsight) : null;
    const source = material.sources.find(({ id }) => id === passage?.sourceId) ?? main;
    return { taskId: task.id, from, upTo, draft, passage, source, isLatest: from >= (turns.at(-1) ?? 0) };
  },

  async run(ctx, { writeUp }, { taskId, from, upTo, draft, passage, source, isLatest }) {
    const saved = await savedFrom(ctx, taskId, from);
    const followUp = (operation: string, { id }: Concept) =>
      request(ctx, { operation, input: { conceptId: id } });
    if (!draft) {
      if (!saved) return nothingToSave(ctx, source, from === 0);
      const result = { status: 'unchanged', concept: describeConcept(saved) };
      if (writeUp) await followUp('write_up', saved);
      return { result, card: writeUp ? undefined : conceptCard(saved, 'Already saved') };
    }

    const { unaided, ...fields } = draft;
    const state = { ...fields, passage, explainedUpTo: upTo, writeUp: null };
    const { id } = saved
      ? await reviseConcept(ctx, saved.id, state)
      : await createConcept(ctx, { ...state, taskId, explainedFrom: from });
    const concept = await annotateConcept(ctx, id, { sourceId: source?.id ?? null });
    if (source) await setKeptForLater(ctx, source, false);
    if (isLatest) await updateTask(ctx, taskId, { stage: 'ready' });
    await addEvent(ctx, `The user saved the concept "${concept.title}": ${concept.coreInsight}`);

    const canCheck = source !== undefined && source.coverage !== 'none';
    if (canCheck) await followUp('check_concept', concept);
    if (writeUp) await followUp('write_up', concept);
    const remarks = [
      unaided && `Saved as you wrote it, since ${unaided}.`,
      saved?.coreInsight === concept.coreInsight && 'Your insight stays as it was. Edit changes it.',
      !canCheck && 'Not checked: I have no source text to hold it against.',
    ];
    return {
      result: { status: saved ? 'updated' : 'saved', concept: describeConcept(concept) },
      card: conceptCard(concept, saved ? 'Updated' : 'Saved', remarks.filter(Boolean).join(' ')),
    };
  },
});

export const anotherIdea = defineOperation({
  name: 'another_idea',
  description: 'Begin a second concept from the same source',
  inTask: true,
  input: z.object({}),
  async run(ctx) {
    const task = await taskOf(ctx);
    const transcript = await transcriptOf(ctx);
    const saved = await savedFrom(ctx, task.id, turningPoints(transcript).at(-1) ?? 0);
    if (!saved) {
      const body = 'We are on a new idea already. Explain it as you understand it, then save.';
      return { result: { started: false }, card: { body } };
    }
    const text = 'The user turns to another idea from the same source. Probe that one from here on.';
    await addMessage(ctx, { role: 'event', text, cue: ANOTHER_IDEA });
    await updateTask(ctx, task.id, { stage: 'feynman' });
    const body = `What else did you take from **${escapeMarkdown(task.title)}**? Explain it as you understand it. Your next save makes a concept of its own.`;
    return { result: { started: true }, card: { body } };
  },
});
