import { eq } from 'drizzle-orm';
import type { Card } from '../../core/card.ts';
import type { Db } from '../../core/db.ts';
import { escapeMarkdown, plural } from '../../core/text.ts';
import { concepts } from '../../db/schema/concepts.ts';
import { tasks } from '../../db/schema/tasks.ts';
import { accountsOf, userOf } from '../users/index.ts';

export const LIFE_MINUTES = 10;

/** Each state of a request takes the place of the one before. */
export const linkCard = (linkId: string, card: Card) => ({ ...card, slot: `link:${linkId}`, taskId: null });

export function codeCard(code: string): Card {
  return {
    title: 'Join two accounts',
    body: `From your other account, send me this in a DM:\n\n\`!link ${code}\``,
    note: `It works once, for ${LIFE_MINUTES} minutes. Give it to nobody: joined accounts share everything.`,
  };
}

async function describeSide(db: Db, userId: string): Promise<string> {
  const names = (await accountsOf(db, userId)).map(
    ({ platform, name, accountId }) =>
      `**${escapeMarkdown(name)}** (${platform}:${escapeMarkdown(accountId)})`,
  );
  if ((await userOf(db, userId)).isOwner) names.push('The owner’s terminal');
  const taskCount = await db.$count(tasks, eq(tasks.userId, userId));
  const conceptCount = await db.$count(concepts, eq(concepts.userId, userId));
  return `${names.join('\n')}\n${plural(taskCount, 'task')}, ${plural(conceptCount, 'concept')}`;
}

export async function previewCard(db: Db, linkId: string, userId: string, otherId: string): Promise<Card> {
  return {
    title: 'Join these into one?',
    body: 'Both histories are kept, and either account can then read and change all of it. This cannot be undone, so confirm only if both are you.',
    fields: [
      { name: 'Here', value: await describeSide(db, userId) },
      { name: 'There', value: await describeSide(db, otherId) },
    ],
    note: 'Both sides have to confirm.',
    tone: 'warning',
    buttons: [
      { label: 'Confirm', operation: 'confirm_link', input: { linkId }, style: 'primary' },
      { label: 'Cancel', operation: 'cancel_link', input: { linkId } },
    ],
  };
}

export function waitingCard(linkId: string): Card {
  const buttons = [{ label: 'Cancel', operation: 'cancel_link', input: { linkId } }];
  return { title: 'Confirmed here', body: 'Now confirm it from your other account.', buttons };
}

export async function joinedCard(db: Db, userId: string): Promise<Card> {
  return { title: 'Your accounts are one', body: await describeSide(db, userId), tone: 'success' };
}

export const OVER: Card = {
  body: 'That request was cancelled or has run out, and nothing was joined. `/link` starts a new one.',
};
