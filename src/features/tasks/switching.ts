import { z } from 'zod';
import type { Button, Card } from '../../core/card.ts';
import type { Context } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import type { DashboardSection } from '../../core/feature.ts';
import { defineOperation } from '../../core/operation.ts';
import { DASHBOARD_ENTRIES, pageNumber, pageOf } from '../../core/paging.ts';
import { escapeMarkdown, shorten } from '../../core/text.ts';
import { conversationOf } from '../conversations/index.ts';
import { describeTask, enterTask, listTasks, type Task } from './tasks.ts';
import { transcriptOf } from './transcript.ts';

export function switchedCard(task: Task): Card {
  return { body: `↪ Switched to **${escapeMarkdown(task.title)}**.`, taskId: task.id };
}

function resumeButton(number: number, { id, title }: Task): Button {
  return { label: shorten(`${number}. ${title}`, 32), operation: 'resume_task', input: { task: id } };
}

function listCard(all: Task[], currentId: string | null, page: number, query?: string): Card {
  if (all.length === 0)
    return { body: 'No tasks yet. Start one with `/spark` and a link, a file or a topic.' };
  const { entries, note, turners } = pageOf(all, page, { operation: 'list_tasks', input: { query } });
  const lines = entries.map(([number, task]) => {
    const facts = [task.kind, task.stage, task.label, ...(task.id === currentId ? ['**current**'] : [])];
    return `${number}. **${escapeMarkdown(shorten(task.title, 120))}**\n   ${facts.join(' · ')}`;
  });
  const resumers = entries.map(([number, task]) => resumeButton(number, task));
  return { title: 'Your tasks', body: lines.join('\n'), note, buttons: [...resumers, ...turners] };
}

/** An id, a label or a whole title names one task. Otherwise every word must be in the title. */
async function findTasks(ctx: Context, query = ''): Promise<Task[]> {
  const all = await listTasks(ctx);
  const wanted = query.trim().toLowerCase();
  const named = all.find(
    (task) => [task.id, task.label].includes(wanted) || task.title.toLowerCase() === wanted,
  );
  if (named) return [named];
  const words = wanted.split(/\s+/);
  const found = all.filter((task) => words.every((word) => task.title.toLowerCase().includes(word)));
  if (wanted && found.length === 0) {
    throw new UserError(`No task matches “${shorten(query, 80)}”. /tasks lists them.`);
  }
  return found;
}

export const openTasks: DashboardSection = async (ctx, linkTo) => {
  const open = (await listTasks(ctx)).filter(({ stage }) => stage !== 'ready').slice(0, DASHBOARD_ENTRIES);
  const lines = open.map((task, index) =>
    [`${index + 1}. **${escapeMarkdown(shorten(task.title, 120))}**`, task.kind, linkTo(task.id)]
      .filter(Boolean)
      .join(' · '),
  );
  const body = lines.join('\n') || 'None. Send me a link, a file or a topic to start one.';
  return { title: 'Open tasks', body, buttons: open.map((task, index) => resumeButton(index + 1, task)) };
};

export const showTasks = defineOperation({
  name: 'list_tasks',
  description: 'List your tasks',
  command: { name: 'tasks', leads: true },
  input: z.object({ query: z.string().optional(), page: pageNumber }),
  async run(ctx, { query, page }) {
    const found = await findTasks(ctx, query);
    const { currentTaskId } = await conversationOf(ctx);
    return { result: found.map(describeTask), card: listCard(found, currentTaskId, page, query) };
  },
});

/** Without a query, the task to return to is the only other one. */
async function choose(ctx: Context, query?: string) {
  const here = await conversationOf(ctx);
  const found = await findTasks(ctx, query);
  const choices = query || found.length === 1 ? found : found.filter(({ id }) => id !== here.currentTaskId);
  return { here, found, task: choices.length === 1 ? choices[0] : undefined };
}

export const resumeTask = defineOperation({
  name: 'resume_task',
  description: 'Return to a task',
  command: { name: 'resume', text: { name: 'task', description: 'Words from its title, or its label' } },
  input: z.object({ task: z.string().optional() }),
  returnsTo: async (ctx, { task: query }) => (await choose(ctx, query)).task?.id ?? null,
  async run(ctx, { task: query }) {
    const { here, found, task } = await choose(ctx, query);
    if (!task)
      return { result: found.map(describeTask), card: listCard(found, here.currentTaskId, 1, query) };
    const isFreeThread = here.kind === 'thread' && !here.shared && !here.currentTaskId;
    if (here.kind !== 'direct' && !isFreeThread && here.currentTaskId !== task.id) {
      throw new UserError(
        'Here each task keeps to its own thread. Go on there, or /resume it in a DM with me.',
      );
    }
    await enterTask(ctx, task);
    const transcript = await transcriptOf({ ...ctx, taskId: task.id });
    const lastReply = transcript.findLast(({ role }) => role === 'assistant');
    const fields = lastReply ? [{ name: 'Where we left off', value: shorten(lastReply.text, 900) }] : [];
    return { result: describeTask(task), card: { ...switchedCard(task), fields } };
  },
});
