import type { Button, Card, Field } from '../../core/card.ts';
import { blockQuote, escapeMarkdown } from '../../core/text.ts';
import type { Citation, Finding } from '../../db/schema/concepts.ts';
import { placeOf } from '../sources/index.ts';
import type { Concept } from './concepts.ts';

const STANDINGS: Record<Concept['standing'], string> = {
  unchecked: 'Not confirmed.',
  consistent: 'No contradiction found.',
  contradicted: '⚠️ It contradicts something that you said. That is not settled yet.',
  corrected: 'You corrected your insight.',
  defended: 'It says otherwise, and you stand by your view.',
};

const VERDICTS: [Finding['verdict'], string][] = [
  ['wrong', '❌ The source says otherwise'],
  ['right', '✅ Right'],
  ['compare', '🔍 Compare for yourself'],
  ['missed', '📖 Not covered'],
];

export function quoted(citation: Citation): string {
  const place = placeOf(citation);
  return blockQuote(citation.quote) + (place && ` (${escapeMarkdown(place)})`);
}

const field = (name: string, text: string | null): Field[] =>
  text ? [{ name, value: escapeMarkdown(text) }] : [];

export const conceptSlot = (id: string) => `concept:${id}`;
export const checkSlot = (id: string) => `check:${id}`;

/** With `change`, such as `Saved`, it is a confirmation and can be undone. */
export function conceptCard(concept: Concept, change?: string, remark?: string): Card & { slot: string } {
  const { id: conceptId, version, taskId, standing } = concept;
  const buttons: Button[] = [
    { label: 'Edit', operation: 'edit_concept', input: { conceptId }, opensForm: true },
  ];
  if (change) buttons.push({ label: 'Undo', operation: 'undo_concept', input: { conceptId, version } });
  if (taskId) {
    buttons.push(
      { label: 'Another idea', operation: 'another_idea' },
      { label: 'Write it up', operation: 'write_up', input: { conceptId }, once: 'write-up' },
    );
  }
  if (!change && concept.sourceCheck) {
    buttons.push({ label: 'Source check', operation: 'get_check', input: { conceptId } });
  }
  return {
    title: change ? `${change}: ${concept.title}` : concept.title,
    url: concept.sourceUrl ?? undefined,
    body: escapeMarkdown(concept.coreInsight),
    fields: [
      ...field('Domain', concept.domain),
      ...field('Tags', concept.tags.join(', ')),
      ...field('Source', concept.sourceTitle),
      // A confirmation is followed by a check, which would outdate this at once.
      ...(change ? [] : field('Against the source', STANDINGS[standing])),
    ],
    note: [concept.taskLabel, remark].filter(Boolean).join(' · ') || undefined,
    tone: change ? 'success' : undefined,
    buttons,
    slot: conceptSlot(conceptId),
    taskId,
  };
}

function findingText({ said, comment, citation, settled }: Finding): string {
  return [
    said && `You: “${escapeMarkdown(said)}”${settled ? ' (settled)' : ''}`,
    comment && escapeMarkdown(comment),
    quoted(citation),
  ]
    .filter(Boolean)
    .join('\n');
}

function checkSummary({ standing, sourceCheck, coreInsight }: Concept): string {
  if (standing === 'contradicted') {
    return 'The source disagrees with something that you said. Fix your insight, or stand by it.';
  }
  if (sourceCheck?.unjudged) {
    const what = standing === 'corrected' ? 'your new wording' : 'right from wrong';
    return `I could not judge ${what}: ${escapeMarkdown(sourceCheck.unjudged)}. Hold your words against the source yourself.`;
  }
  if (standing === 'corrected') return `Settled. Your insight now reads:\n${blockQuote(coreInsight)}`;
  if (standing === 'defended') return 'Settled. You stand by your view, and the concept keeps both sides.';
  return standing === 'consistent'
    ? 'I found nothing in the source that contradicts you.'
    : 'I found nothing in the source that confirms or contradicts you.';
}

export function checkCard(concept: Concept): Card & { slot: string } {
  const { sourceCheck, standing } = concept;
  const input = { conceptId: concept.id };
  const fix: Button = { label: 'Fix my insight', operation: 'correct_insight', input, opensForm: true };
  const buttons: Button[] = [];
  if (standing === 'contradicted') {
    buttons.push(
      { ...fix, style: 'primary' },
      { label: 'I stand by it', operation: 'defend_insight', input },
    );
  } else if (sourceCheck?.unjudged) {
    buttons.push(fix, { label: 'Check again', operation: 'check_concept', input, once: 'check' });
  }
  return {
    title: `Source check: ${concept.title}`,
    body: checkSummary(concept),
    fields: VERDICTS.flatMap(([verdict, name]) => {
      const findings = sourceCheck?.findings.filter((finding) => finding.verdict === verdict) ?? [];
      return findings.map((finding, index) => ({
        name: index === 0 ? name : '',
        value: findingText(finding),
      }));
    }),
    tone: standing === 'contradicted' ? 'warning' : standing === 'unchecked' ? undefined : 'success',
    buttons,
    slot: checkSlot(concept.id),
    taskId: concept.taskId,
  };
}
