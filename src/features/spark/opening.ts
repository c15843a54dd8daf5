import type { Button, Card } from '../../core/card.ts';
import type { Context } from '../../core/context.ts';
import { escapeMarkdown, plural } from '../../core/text.ts';
import type { Source } from '../sources/index.ts';
import type { Task } from '../tasks/index.ts';
import { cueButton } from './cues.ts';

const ASK =
  '**Explain it as you understand it**, as you would to a friend from another field. Rough is fine.';

function noteFor(ctx: Context, task: Task): string {
  const mode = 'No model is set up, so my questions follow simple rules. /help says how to add one.';
  return ctx.hasModel ? task.label : `${task.label} · ${mode}`;
}

/** How much of a source was read, and what the user can do about the rest. */
export function coverageLine({ coverage, coverageReason, pageCount }: Source): string {
  const why = coverageReason ? `: ${escapeMarkdown(coverageReason.replace(/\.$/, ''))}.` : '.';
  const invitation = 'Upload it here (PDF, text or Markdown) and I will read it.';
  return {
    full: `I read the full text${pageCount ? ` (${plural(pageCount, 'page')})` : ''}.`,
    partial: `I read only part of it${why}`,
    abstract: `I read the abstract only${why} ${invitation}`,
    none: `I could not read it${why} ${invitation}`,
  }[coverage];
}

export function retryButtons({ coverage, url }: Source): Button[] {
  if (!url || coverage === 'full' || coverage === 'partial') return [];
  return [{ label: 'Try reading again', operation: 'read_source', input: { url }, once: 'retry' }];
}

/** `savedBefore` holds the titles of concepts that the user already has from this source. */
export function sourceOpening(ctx: Context, task: Task, source: Source, savedBefore: string[]): Card {
  const earlier = savedBefore.map((title) => `“${escapeMarkdown(title)}”`).join(', ');
  return {
    title: source.title,
    url: source.url ?? undefined,
    body: [coverageLine(source), earlier && `You have saved from it before: ${earlier}.`, ASK]
      .filter(Boolean)
      .join('\n\n'),
    note: noteFor(ctx, task),
    tone: source.coverage === 'none' ? 'warning' : undefined,
    buttons: [cueButton('primer'), ...retryButtons(source)],
  };
}

export function topicOpening(ctx: Context, task: Task): Card {
  return {
    title: task.title,
    body: `There is no source, so I have read nothing. Send a link or a file at any time, and I can check you against it.\n\n${ASK}`,
    note: noteFor(ctx, task),
    buttons: [cueButton('primer')],
    taskId: task.id,
  };
}
