import { z } from 'zod';
import type { Button } from '../../core/card.ts';
import { UserError } from '../../core/errors.ts';
import { defineOperation } from '../../core/operation.ts';
import { escapeMarkdown, shorten } from '../../core/text.ts';
import { dropUpload, loadUpload } from '../sources/index.ts';
import { addMessage, MAX_MESSAGE_LENGTH, request, taskOf } from '../tasks/index.ts';
import { readingNotice, readingsFor, sourceRefs, uploadRef } from './start.ts';

/** What Discord calls a paste that is too long for a message. */
export const LONG_PASTE = 'message.txt';

export const offerSource = defineOperation({
  name: 'offer_source',
  description: 'Ask whether a source is for this task or for a new one',
  inTask: true,
  input: sourceRefs,
  async run(ctx, input) {
    const task = await taskOf(ctx);
    const names = readingsFor(input).map(({ name }) => name);
    const buttons: Button[] = [
      { label: 'Use it here', operation: 'add_source', input },
      { label: 'New Spark', operation: 'start_spark', input, style: 'primary' },
    ];
    const paste = input.uploads.find(({ name }) => name === LONG_PASTE);
    if (paste)
      buttons.unshift({ label: 'It is my explanation', operation: 'send_upload', input: { upload: paste } });
    const card = {
      body: `Use it here, in **${escapeMarkdown(task.title)}**, or a new Spark?`,
      note: shorten(names.join(', '), 300),
      buttons: buttons.map((button) => ({ ...button, once: 'choice' })),
    };
    return { result: { sources: names }, card };
  },
});

export const addSource = defineOperation({
  name: 'add_source',
  description: 'Add sources to the task',
  inTask: true,
  input: sourceRefs,
  async run(ctx, refs) {
    const readings = readingsFor(refs);
    if (readings.length === 0) throw new UserError('There is no link, arXiv id, DOI or file in that.');
    for (const { input } of readings) await request(ctx, { operation: 'read_source', input });
    const names = readings.map(({ name }) => name);
    return { result: { sources: names }, card: readingNotice(names) };
  },
});

export const sendUpload = defineOperation({
  name: 'send_upload',
  description: 'Say the text of an upload in the task',
  inTask: true,
  input: z.object({ upload: uploadRef }),
  async prepare(ctx, { upload }) {
    const { text, reason } = await ctx.reader.readFile(await loadUpload(ctx, upload.id), ctx.signal);
    if (!text) throw new UserError(`I could not read ${upload.name}: ${reason}.`);
    if (text.length > MAX_MESSAGE_LENGTH) {
      throw new UserError(
        'An explanation can have 100,000 characters at most. Attach it again to use it as a source.',
      );
    }
    return text;
  },
  async run(ctx, { upload }, text) {
    await dropUpload(ctx, upload.id);
    return { result: { position: await addMessage(ctx, { role: 'user', text, awaitsReply: true }) } };
  },
});
