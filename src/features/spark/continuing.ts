import { z } from 'zod';
import type { Button } from '../../core/card.ts';
import { defineOperation } from '../../core/operation.ts';
import { blockQuote, escapeMarkdown, shorten } from '../../core/text.ts';
import { conversationOf, nearbyTaskId } from '../conversations/index.ts';
import { addMessage, MAX_MESSAGE_LENGTH, pictureIds, taskOf } from '../tasks/index.ts';
import { typedCue } from './cues.ts';

const said = z.object({ text: z.string().max(MAX_MESSAGE_LENGTH), pictures: pictureIds });

export const offerContinuation = defineOperation({
  name: 'offer_continuation',
  description: 'Ask whether words outside any thread are for the latest task or for a new one',
  input: said,
  async run(ctx, { text, pictures }) {
    const task = await taskOf({ ...ctx, taskId: await nearbyTaskId(ctx.db, await conversationOf(ctx)) });
    const buttons: Button[] = [
      { label: 'Continue', operation: 'continue_task', input: { text, pictures }, style: 'primary' },
      { label: 'Start anew', operation: 'start_spark', input: { url: text, pictures } },
    ];
    const card = {
      body: `Continue **${escapeMarkdown(task.title)}** with that, or start anew?`,
      note: 'What you write in a task’s thread needs no asking.',
      buttons: buttons.map((button) => ({ ...button, once: 'choice' })),
      taskId: task.id,
      carries: ctx.origin ? { origin: ctx.origin, text } : undefined,
    };
    return { result: { task: task.label }, card };
  },
});

export const continueTask = defineOperation({
  name: 'continue_task',
  description: 'Say in the task what was said outside its thread',
  inTask: true,
  input: said,
  async run(ctx, { text, pictures }) {
    const position = await addMessage(ctx, {
      role: 'user',
      text,
      pictures,
      cue: typedCue(text),
      awaitsReply: true,
    });
    const card = text
      ? { body: `You wrote:\n${blockQuote(shorten(text, 1500))}` }
      : { note: 'You sent an image.' };
    return { result: { position }, card };
  },
});
