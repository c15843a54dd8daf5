import { z } from 'zod';
import type { Button, FormField } from '../../core/card.ts';
import type { Transaction } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import { defineOperation } from '../../core/operation.ts';
import type { ConceptState, Finding } from '../../db/schema/concepts.ts';
import { refresh } from '../conversations/index.ts';
import { lettersOf, shareKnown, termsOf } from '../search/index.ts';
import { addEvent, request, updateTask } from '../tasks/index.ts';
import { checkCard, checkSlot, conceptCard, conceptSlot } from './cards.ts';
import { isOpen } from './check.ts';
import {
  type Concept,
  conceptFields,
  conceptOf,
  describeConcept,
  LIMITS,
  revertConcept,
  reviseConcept,
} from './concepts.ts';

const oneConcept = z.object({ conceptId: z.uuid() });

const insightField = ({ coreInsight }: Concept): FormField => ({
  name: 'coreInsight',
  label: 'Core insight, in your words',
  value: coreInsight,
  maxLength: LIMITS.coreInsight,
  multiline: true,
});

function settledAs(
  standing: 'corrected' | 'defended',
  { standing: before, sourceCheck }: Concept,
  settles: (finding: Finding) => boolean = () => true,
): Partial<ConceptState> {
  if (before !== 'contradicted' || !sourceCheck) return {};
  const findings = sourceCheck.findings.map((finding) =>
    isOpen(finding) && settles(finding) ? { ...finding, settled: true } : finding,
  );
  return { standing: findings.some(isOpen) ? before : standing, sourceCheck: { ...sourceCheck, findings } };
}

/** Whether an objection is to this wording, which may be a tidied form of what was said. */
function objectsTo(insight: string, { said }: Finding): boolean {
  return shareKnown(insight, new Set(termsOf(said ?? ''))) >= 0.7;
}

const isReworded = ({ coreInsight }: Concept, wording: string) =>
  lettersOf(wording) !== lettersOf(coreInsight);

/** A new insight is held against the source in its turn. */
async function restate(
  ctx: Transaction,
  concept: Concept,
  coreInsight: string,
  settles?: (finding: Finding) => boolean,
): Promise<Partial<ConceptState>> {
  const changes = { coreInsight, writeUp: null, ...settledAs('corrected', concept, settles) };
  if (!concept.taskId) return changes;
  const inItsTask = { ...ctx, taskId: concept.taskId };
  const text = `The user reworded the insight of their concept "${concept.title}" as: ${coreInsight}`;
  await addEvent(inItsTask, text);
  await request(inItsTask, {
    operation: 'check_concept',
    input: { conceptId: concept.id, insightOnly: true },
  });
  return changes;
}

export const editConcept = defineOperation({
  name: 'edit_concept',
  description: 'Change a concept',
  input: oneConcept.extend(conceptFields.partial().shape),
  async form(ctx, input) {
    const concept = await conceptOf(ctx, oneConcept.parse(input).conceptId);
    const tags = concept.tags.join(', ');
    const fields = [
      { name: 'title', label: 'Title', value: concept.title, maxLength: LIMITS.title },
      insightField(concept),
      {
        name: 'domain',
        label: 'Domain',
        value: concept.domain ?? '',
        maxLength: LIMITS.domain,
        optional: true,
      },
      { name: 'tags', label: 'Tags, with commas between', value: tags, maxLength: 510, optional: true },
    ];
    return { title: 'Edit concept', fields };
  },
  async run(ctx, { conceptId, coreInsight, ...fields }) {
    const before = await conceptOf(ctx, conceptId);
    // An edit says nothing about the user's other sentences, so it settles only what was held against the insight.
    const restated =
      coreInsight && isReworded(before, coreInsight)
        ? await restate(ctx, before, coreInsight, (finding) => objectsTo(before.coreInsight, finding))
        : { coreInsight };
    const concept = await reviseConcept(ctx, conceptId, { ...fields, ...restated });
    if (concept.standing !== before.standing) await refresh(ctx, checkCard(concept));
    const change = concept.version === before.version ? undefined : 'Edited';
    return { result: describeConcept(concept), card: conceptCard(concept, change) };
  },
});

export const correctInsight = defineOperation({
  name: 'correct_insight',
  description: 'Settle a contradiction by fixing the insight',
  input: oneConcept.extend({ coreInsight: conceptFields.shape.coreInsight }),
  async form(ctx, input) {
    const concept = await conceptOf(ctx, oneConcept.parse(input).conceptId);
    return { title: 'Fix my insight', fields: [insightField(concept)] };
  },
  async run(ctx, { conceptId, coreInsight }) {
    const before = await conceptOf(ctx, conceptId);
    const objections = before.sourceCheck?.findings.filter(isOpen) ?? [];
    if (!isReworded(before, coreInsight) && objections.some((finding) => objectsTo(coreInsight, finding))) {
      throw new UserError('Those are the words that the source contradicts. Reword them, or stand by them.');
    }
    const changes = await restate(ctx, before, coreInsight);
    const concept = await reviseConcept(ctx, conceptId, changes);
    await refresh(ctx, conceptCard(concept, 'Edited'));
    return { result: describeConcept(concept), card: checkCard(concept) };
  },
});

export const defendInsight = defineOperation({
  name: 'defend_insight',
  description: 'Settle a contradiction by standing by the insight',
  input: oneConcept,
  async run(ctx, { conceptId }) {
    const before = await conceptOf(ctx, conceptId);
    const concept = await reviseConcept(ctx, conceptId, settledAs('defended', before));
    if (concept.version !== before.version) {
      await refresh(ctx, conceptCard(concept, 'Saved'));
      if (concept.taskId)
        await addEvent({ ...ctx, taskId: concept.taskId }, 'The user stands by their view.');
    }
    return { result: describeConcept(concept), card: checkCard(concept) };
  },
});

export const undoConcept = defineOperation({
  name: 'undo_concept',
  description: 'Take back the latest save or edit of a concept',
  input: oneConcept.extend({
    version: z.int().optional().describe('Do nothing unless the concept is at it'),
  }),
  async run(ctx, { conceptId, version }) {
    const before = await conceptOf(ctx, conceptId);
    if (version !== undefined && version !== before.version) {
      const remark = 'It has changed since that card, so nothing was undone.';
      return { result: describeConcept(before), card: conceptCard(before, 'Now', remark) };
    }
    const concept = await revertConcept(ctx, before);
    if (concept) {
      await refresh(ctx, concept.sourceCheck ? checkCard(concept) : { slot: checkSlot(conceptId) });
      return { result: describeConcept(concept), card: conceptCard(concept, 'Restored') };
    }

    const { title, coreInsight, domain, tags, taskId, explainedFrom } = before;
    await refresh(ctx, { slot: checkSlot(conceptId) });
    if (taskId) {
      await addEvent({ ...ctx, taskId }, `The user undid saving "${title}".`);
      await updateTask(ctx, taskId, { stage: 'feynman' });
    }
    const again: Omit<Button, 'label'> = taskId
      ? { operation: 'save_session', input: { explainedFrom } }
      : { operation: 'save_concept', input: { title, coreInsight, domain, tags } };
    const card = {
      title: `Undone: ${title}`,
      body: 'It is no longer in your library.',
      buttons: [{ ...again, label: 'Save again', once: 'save' }],
      slot: conceptSlot(conceptId),
      taskId,
    };
    return { result: null, card };
  },
});
