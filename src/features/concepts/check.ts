import { z } from 'zod';
import { defineOperation } from '../../core/operation.ts';
import type { Finding, SourceCheck } from '../../db/schema/concepts.ts';
import { refresh } from '../conversations/index.ts';
import { findQuote } from '../search/index.ts';
import { materialOf, placeOf } from '../sources/index.ts';
import { addEvent, transcriptOf } from '../tasks/index.ts';
import { checkCard } from './cards.ts';
import { annotateConcept, type Concept, conceptOf, findConcept } from './concepts.ts';
import { statementsIn, textsOf } from './explanation.ts';
import { judge } from './judge.ts';

export const isOpen = ({ verdict, settled }: Finding) => verdict === 'wrong' && !settled;

function sameClaim({ said: first }: Finding, { said: second }: Finding): boolean {
  return Boolean(first && second && (findQuote(first, second) ?? findQuote(second, first)));
}

/** What a new check makes of a concept. What was settled stays settled, and what is open needs a verdict to close. */
function afterCheck(concept: Concept, check: SourceCheck): Pick<Concept, 'standing' | 'sourceCheck'> {
  const earlier = concept.sourceCheck?.findings ?? [];
  const kept = earlier.filter((finding) => finding.settled || (check.unjudged && isOpen(finding)));
  const fresh = check.findings.filter((finding) => !kept.some((old) => sameClaim(old, finding)));
  const findings = [...fresh, ...kept];
  const sourceCheck = { ...check, findings };
  if (findings.some(isOpen)) return { standing: 'contradicted', sourceCheck };
  if (concept.standing === 'corrected' || concept.standing === 'defended') {
    return { standing: concept.standing, sourceCheck };
  }
  return {
    standing: findings.some(({ verdict }) => verdict === 'right') ? 'consistent' : 'unchecked',
    sourceCheck,
  };
}

/** A changed insight was checked by itself, so only an objection to it is news. */
function afterInsightCheck(concept: Concept, check: SourceCheck) {
  const objections = check.findings.filter(isOpen);
  if (objections.length === 0) return null;
  const earlier = concept.sourceCheck?.findings ?? [];
  const others = earlier.filter((old) => !objections.some((objection) => sameClaim(old, objection)));
  return {
    standing: 'contradicted' as const,
    sourceCheck: { findings: [...objections, ...others], unjudged: null },
  };
}

function eventText({ sourceCheck }: Concept): string {
  const objections = (sourceCheck?.findings ?? [])
    .filter(isOpen)
    .map(
      ({ said, citation }) =>
        `They said "${said}", but the source says "${citation.quote}" ${placeOf(citation)}`,
    );
  return ['The user was shown a check of their explanation against the source.', ...objections].join('\n');
}

export const checkConcept = defineOperation({
  name: 'check_concept',
  description: 'Check the explanation behind a concept against its source',
  inTask: true,
  input: z.object({ conceptId: z.uuid(), insightOnly: z.boolean().default(false) }),

  async prepare(ctx, { conceptId, insightOnly }) {
    const concept = await findConcept(ctx, conceptId);
    if (!concept) return null;
    const inItsTask = { ...ctx, taskId: concept.taskId };
    const material = await materialOf(inItsTask);
    if (material.passages.length === 0) return null;
    const explained = insightOnly
      ? []
      : textsOf(statementsIn(await transcriptOf(inItsTask), concept.explainedFrom, concept.explainedUpTo));
    const said = [...explained.filter((text) => text !== concept.coreInsight), concept.coreInsight];
    return { check: await judge(ctx, material, said), checked: concept };
  },

  async run(ctx, { conceptId, insightOnly }, prepared) {
    // The save may have been undone, or made again, while the check waited or ran.
    const before = await findConcept(ctx, conceptId);
    if (!prepared || before?.explainedUpTo !== prepared.checked.explainedUpTo) return { result: null };
    if (insightOnly && before.coreInsight !== prepared.checked.coreInsight) return { result: null };
    const { unjudged } = prepared.check;
    if (insightOnly && unjudged && before.sourceCheck) {
      const sourceCheck = { ...before.sourceCheck, unjudged };
      await refresh(ctx, checkCard(await annotateConcept(ctx, conceptId, { sourceCheck })));
      return { result: sourceCheck };
    }
    const changes = (insightOnly ? afterInsightCheck : afterCheck)(before, prepared.check);
    if (!changes) return { result: prepared.check };

    const concept = await annotateConcept(ctx, conceptId, changes);
    await addEvent({ ...ctx, taskId: concept.taskId }, eventText(concept));
    return { result: concept.sourceCheck, card: checkCard(concept) };
  },
});

export const showCheck = defineOperation({
  name: 'get_check',
  description: 'Show how a concept held up against its source',
  input: z.object({ conceptId: z.uuid() }),
  async run(ctx, { conceptId }) {
    const concept = await conceptOf(ctx, conceptId);
    return { result: concept.sourceCheck, card: checkCard(concept) };
  },
});
