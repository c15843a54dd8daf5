import { and, type Column, count, desc, eq, like, sql } from 'drizzle-orm';
import { z } from 'zod';
import { localDate } from '../../core/clock.ts';
import type { Context } from '../../core/context.ts';
import type { DashboardSection, Feature } from '../../core/feature.ts';
import { defineOperation } from '../../core/operation.ts';
import { escapeMarkdown, plural } from '../../core/text.ts';
import { concepts } from '../../db/schema/concepts.ts';
import { sources } from '../../db/schema/sources.ts';
import { tasks } from '../../db/schema/tasks.ts';
import { modelCalls } from '../../db/schema/usage.ts';
import { timeZoneOf } from '../users/index.ts';
import { dollars, meterFor, totalCost } from './meter.ts';

export { meterFor };

const total = (column: Column) => sql`sum(${column})`.mapWith(Number);

/** `period` is a day or a month, such as `2026-03`. */
async function usageIn(ctx: Context, period: string) {
  const lines = await ctx.db
    .select({
      purpose: modelCalls.purpose,
      model: modelCalls.model,
      calls: count(),
      inputTokens: total(modelCalls.inputTokens),
      cachedTokens: total(modelCalls.cachedTokens),
      outputTokens: total(modelCalls.outputTokens),
      costUsd: totalCost,
      estimated: sql<boolean>`bool_or(${modelCalls.estimated} and ${modelCalls.costUsd} > 0)`,
    })
    .from(modelCalls)
    .where(and(eq(modelCalls.userId, ctx.userId), like(modelCalls.localDate, `${period}%`)))
    .groupBy(modelCalls.purpose, modelCalls.model)
    .orderBy(desc(totalCost), modelCalls.purpose);
  const sumOf = (key: 'calls' | 'costUsd') => lines.reduce((sum, line) => sum + line[key], 0);
  return { calls: sumOf('calls'), costUsd: Number(sumOf('costUsd').toFixed(8)), lines };
}

const showUsage = defineOperation({
  name: 'get_usage',
  description: 'Show what the models have cost',
  command: { name: 'usage' },
  input: z.object({}),
  async run(ctx) {
    const day = localDate(ctx.clock.now(), await timeZoneOf(ctx.db, ctx.userId));
    const today = await usageIn(ctx, day);
    const month = await usageIn(ctx, day.slice(0, 7));
    const budgetUsd = ctx.config.CODDE_DAILY_BUDGET_USD;
    const figure = (tokens: number) => tokens.toLocaleString('en');
    const fields = today.lines.map((line) => ({
      name: `${line.purpose.replaceAll('_', ' ')} · ${line.estimated ? 'about ' : ''}${dollars(line.costUsd)}`,
      value: [
        `${escapeMarkdown(line.model)}, ${plural(line.calls, 'call')}`,
        `${figure(line.inputTokens)} tokens in (${figure(line.cachedTokens)} cached), ${figure(line.outputTokens)} out`,
      ].join('\n'),
    }));
    const body = [
      `Today: **${dollars(today.costUsd)}** of ${dollars(budgetUsd)}, in ${plural(today.calls, 'call')}`,
      `This month: **${dollars(month.costUsd)}**, in ${plural(month.calls, 'call')}`,
    ].join('\n');
    const note = ctx.hasModel ? undefined : 'No model is set up, so nothing is being spent.';
    return { result: { budgetUsd, today, month }, card: { title: 'Usage', body, fields, note } };
  },
});

const figures: DashboardSection = async (ctx) => {
  const { db, userId } = ctx;
  const today = await usageIn(ctx, localDate(ctx.clock.now(), await timeZoneOf(db, userId)));
  const counts = [
    plural(await db.$count(concepts, eq(concepts.userId, userId)), 'concept'),
    plural(await db.$count(sources, eq(sources.userId, userId)), 'source'),
    plural(await db.$count(tasks, eq(tasks.userId, userId)), 'task'),
  ];
  const spent = `${dollars(today.costUsd)} of ${dollars(ctx.config.CODDE_DAILY_BUDGET_USD)} spent today`;
  return { title: 'Figures', body: `${counts.join(' · ')}\n${ctx.hasModel ? spent : 'No model is set up.'}` };
};

export const usageFeature: Feature = { operations: [showUsage], dashboard: figures };
