import { isNull } from 'drizzle-orm';
import { z } from 'zod';
import type { Card } from '../../core/card.ts';
import type { DashboardSection } from '../../core/feature.ts';
import { defineOperation } from '../../core/operation.ts';
import { DASHBOARD_ENTRIES, pageNumber, pageOf } from '../../core/paging.ts';
import { escapeMarkdown, shorten } from '../../core/text.ts';
import { concepts } from '../../db/schema/concepts.ts';
import { termsOf } from '../search/index.ts';
import { conceptCard } from './cards.ts';
import {
  type Concept,
  conceptFields,
  conceptOf,
  createConcept,
  describeConcept,
  findConcepts,
  reviseConcept,
} from './concepts.ts';

export const saveConcept = defineOperation({
  name: 'save_concept',
  description: 'Save a concept outside any task. The same title again updates it',
  input: conceptFields,
  async run(ctx, fields) {
    const freeStanding = await findConcepts(ctx, isNull(concepts.taskId));
    const same = freeStanding.find(({ title }) => title.toLowerCase() === fields.title.toLowerCase());
    const concept = await (same ? reviseConcept(ctx, same.id, fields) : createConcept(ctx, fields));
    return { result: describeConcept(concept), card: conceptCard(concept, same ? 'Updated' : 'Saved') };
  },
});

function matches({ title, coreInsight, domain, tags, sourceTitle }: Concept, query: string): boolean {
  const text = [title, coreInsight, domain, ...tags, sourceTitle].join(' ').toLowerCase();
  const [wanted, terms] = [termsOf(query), new Set(termsOf(text))];
  return text.includes(query.toLowerCase()) || (wanted.length > 0 && wanted.every((term) => terms.has(term)));
}

function listCard(found: Concept[], page: number, query?: string): Card {
  if (found.length === 0) {
    const nothingMatches = query && `No concept matches “${escapeMarkdown(shorten(query, 80))}”.`;
    return { body: nothingMatches || 'No concepts yet. `/spark` something, explain it, and save.' };
  }
  const { entries, note, turners } = pageOf(found, page, { operation: 'list_concepts', input: { query } });
  const lines = entries.map(([number, { title, coreInsight, standing }]) => {
    const warning = standing === 'contradicted' ? ' ⚠️ contradiction not settled' : '';
    return `${number}. **${escapeMarkdown(shorten(title, 120))}**${warning}\n   ${escapeMarkdown(shorten(coreInsight, 240))}`;
  });
  const openers = entries.map(([number, { id, title }]) => ({
    label: shorten(`${number}. ${title}`, 32),
    operation: 'get_concept',
    input: { conceptId: id },
  }));
  return { title: 'Your concepts', body: lines.join('\n'), note, buttons: [...openers, ...turners] };
}

export const recentConcepts: DashboardSection = async (ctx) => ({
  ...listCard((await findConcepts(ctx)).slice(0, DASHBOARD_ENTRIES), 1),
  title: 'Recent concepts',
});

export const listConcepts = defineOperation({
  name: 'list_concepts',
  description: 'Browse the concepts that you have saved',
  command: { name: 'concepts', leads: true, text: { name: 'query', description: 'Words to look for' } },
  input: z.object({ query: z.string().trim().optional(), page: pageNumber }),
  async run(ctx, { query, page }) {
    const all = await findConcepts(ctx);
    const found = query ? all.filter((concept) => matches(concept, query)) : all;
    return { result: found.map(describeConcept), card: listCard(found, page, query) };
  },
});

export const showConcept = defineOperation({
  name: 'get_concept',
  description: 'Show one concept',
  input: z.object({ conceptId: z.uuid() }),
  async run(ctx, { conceptId }) {
    const concept = await conceptOf(ctx, conceptId);
    return { result: describeConcept(concept), card: conceptCard(concept) };
  },
});
