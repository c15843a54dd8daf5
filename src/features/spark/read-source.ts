import { createHash } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Card } from '../../core/card.ts';
import type { Preparation, Transaction } from '../../core/context.ts';
import { UserError } from '../../core/errors.ts';
import { defineOperation } from '../../core/operation.ts';
import type { Reading } from '../../core/reading.ts';
import { escapeMarkdown, shorten } from '../../core/text.ts';
import { concepts } from '../../db/schema/concepts.ts';
import { parseLink } from '../../services/links/index.ts';
import { annotateConcept, findConcepts } from '../concepts/index.ts';
import { conversationOf } from '../conversations/index.ts';
import { shareKnown, termsOf } from '../search/index.ts';
import {
  attachSource,
  dropUpload,
  findSource,
  loadUpload,
  type Source,
  sourcesOf,
  storeReading,
} from '../sources/index.ts';
import { addEvent, asTitle, request, taskOf, transcriptOf, updateTask } from '../tasks/index.ts';
import { coverageLine, retryButtons, sourceOpening } from './opening.ts';
import { uploadRef } from './start.ts';

const STAYS_FRESH_MS = 7 * 24 * 60 * 60 * 1000;

type Found = { known: Source } | { identity: string; url: string | null; reading: Reading };

/** The user was invited to upload such a source. */
export const lacksText = (source: Source) => source.coverage === 'none' || source.coverage === 'abstract';

async function readLink(ctx: Preparation, url: string): Promise<Found> {
  const link = parseLink(url);
  if (!link) throw new UserError(`“${shorten(url, 100)}” is not a link, an arXiv id or a DOI.`);
  const known = await findSource(ctx, link.identity);
  const isFresh = known && ctx.clock.now().getTime() - known.readAt.getTime() < STAYS_FRESH_MS;
  if (isFresh && known.coverage === 'full' && known.url === link.url) return { known };
  const reading = await ctx.reader.readLink(link, ctx.signal);
  return { ...(reading.canonical ?? link), reading };
}

/** A paper's title stands at its beginning. */
const bearsTitle = ({ title, text }: Reading, wanted: string) =>
  shareKnown(wanted, new Set(termsOf(`${title} ${text.slice(0, 2000)}`))) >= 0.9;

async function readUpload(ctx: Preparation, uploadId: string): Promise<Found> {
  const upload = await loadUpload(ctx, uploadId);
  const reading = await ctx.reader.readFile(upload, ctx.signal);
  const sources = reading.coverage === 'none' ? [] : await sourcesOf(ctx);
  const same = sources.find(({ coverage, title }) => coverage === 'abstract' && bearsTitle(reading, title));
  if (same) return { identity: same.identity, url: same.url, reading: { ...reading, title: same.title } };

  // Nothing proves that it is what an unread link leads to, so it borrows the address and not the identity.
  const url = sources.every(({ coverage }) => coverage === 'none') ? (sources[0]?.url ?? null) : null;
  return { identity: `file:${createHash('sha256').update(upload.bytes).digest('hex')}`, url, reading };
}

/** What was saved before there was a text to hold it against is checked now. */
async function checkEarlierSaves(ctx: Transaction, taskId: string, source: Source, isMain: boolean) {
  for (const { id, sourceId, standing } of await findConcepts(ctx, eq(concepts.taskId, taskId))) {
    if (isMain) await annotateConcept(ctx, id, { sourceId: source.id });
    if (standing === 'unchecked' || sourceId === source.id) {
      await request(ctx, { operation: 'check_concept', input: { conceptId: id } });
    }
  }
}

/** A full opening, unless the dialogue is already under way. */
async function announce(ctx: Transaction, source: Source, isMain: boolean): Promise<Card> {
  const transcript = await transcriptOf(ctx);
  if (isMain && transcript.every(({ role }) => role === 'user')) {
    const { shared } = await conversationOf(ctx);
    const savedBefore = shared ? [] : await findConcepts(ctx, eq(concepts.sourceId, source.id));
    const titles = savedBefore.slice(0, 3).map(({ title }) => title);
    return sourceOpening(ctx, await taskOf(ctx), source, titles);
  }
  const isRead = source.coverage !== 'none';
  const body = `**${escapeMarkdown(source.title)}**\n${coverageLine(source)}`;
  return { body: isRead ? `${body} I will draw on it from here on.` : body, buttons: retryButtons(source) };
}

export const readSource = defineOperation({
  name: 'read_source',
  description: 'Read a link or an upload into the task',
  inTask: true,
  input: z.union([z.object({ url: z.string() }), z.object({ upload: uploadRef })], {
    error: 'a url or an upload is needed',
  }),

  prepare: (ctx, input) => ('url' in input ? readLink(ctx, input.url) : readUpload(ctx, input.upload.id)),

  async run(ctx, input, found) {
    if ('upload' in input) await dropUpload(ctx, input.upload.id);
    const task = await taskOf(ctx);
    const source = 'known' in found ? found.known : await storeReading(ctx, found, found.reading);
    const others = (await sourcesOf(ctx)).filter(({ id }) => id !== source.id);
    const isRead = source.coverage !== 'none';
    const isMain = isRead ? others.every(({ coverage }) => coverage === 'none') : others.length === 0;

    await attachSource(ctx, task.id, source);
    // A topic's name says more than the address of a page that could not be read.
    const keepsTopic = !isRead && (await transcriptOf(ctx)).some(({ role }) => role === 'assistant');
    if (isMain && !keepsTopic) await updateTask(ctx, task.id, { title: asTitle(source.title) });
    if (!isMain && isRead) await addEvent(ctx, `The user added the source "${source.title}".`);
    if (isRead) await checkEarlierSaves(ctx, task.id, source, isMain);

    const { title, url, coverage, coverageReason: reason } = source;
    return { result: { title, url, coverage, reason }, card: await announce(ctx, source, isMain) };
  },
});
