import { and, desc, eq, ne } from 'drizzle-orm';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { defineOperation } from '../../core/operation.ts';
import { oneLine } from '../../core/text.ts';
import { turns } from '../../db/schema/tasks.ts';
import { pictureIds } from './pictures.ts';
import { taskOf, wakeTask } from './tasks.ts';
import { addMessage, markAnswered, transcriptOf } from './transcript.ts';
import { runningTurn, updateTurn } from './turns.ts';

export const MAX_MESSAGE_LENGTH = 100_000;

const messageText = z
  .string()
  .trim()
  .max(MAX_MESSAGE_LENGTH, 'at most 100,000 characters; attach it as a file');

export const sendMessage = defineOperation({
  name: 'send_message',
  description: 'Say something in the task',
  inTask: true,
  input: z.object({
    text: messageText,
    pictures: pictureIds,
    cue: z.string().optional().describe('What the message asks for, such as hint'),
    about: z.int().optional().describe('The place in the transcript of the reply that it is about'),
    reply: z.boolean().default(true).describe('Whether the agent should answer'),
  }),
  async run(ctx, { text: said, pictures, cue, about, reply }) {
    if (!said && pictures.length === 0) throw new UserError('The message is empty.');
    const replies = about ? (await transcriptOf(ctx)).filter(({ role }) => role === 'assistant') : [];
    const older = replies.slice(0, -1).find(({ position }) => position === about);
    const text = older ? `${said}\n> ${oneLine(older.text)}` : said;
    const position = await addMessage(ctx, { role: 'user', text, pictures, cue, awaitsReply: reply });
    return { result: { position } };
  },
});

export const stopReply = defineOperation({
  name: 'stop_reply',
  description: 'Stop the reply that is being written',
  command: { name: 'stop' },
  inTask: true,
  input: z.object({}),
  async run(ctx) {
    const task = await taskOf(ctx);
    const stopped = await markAnswered(ctx, task.id);
    const turn = await runningTurn(ctx.db, task.id);
    if (turn) {
      await updateTurn(ctx, turn.id, { stopRequested: true });
      await wakeTask(ctx, task);
      return { result: { stopped: true } };
    }
    return { result: { stopped }, card: { note: stopped ? 'Stopped.' : 'No reply is being written.' } };
  },
});

export const showReasoning = defineOperation({
  name: 'show_reasoning',
  description: 'Show how the model reasoned before its reply',
  command: { name: 'reasoning' },
  inTask: true,
  input: z.object({ turnId: z.uuid().optional().describe('By default, the latest reply') }),
  async run(ctx, { turnId }) {
    const task = await taskOf(ctx);
    const [turn] = await ctx.db
      .select({ reasoning: turns.reasoning })
      .from(turns)
      .where(and(eq(turns.taskId, task.id), turnId ? eq(turns.id, turnId) : ne(turns.status, 'running')))
      .orderBy(desc(turns.position))
      .limit(1);
    if (!turn?.reasoning)
      throw new UserError('No reasoning came with the last reply. Not every model shares it.');
    return { result: turn, card: { title: 'Reasoning', body: turn.reasoning } };
  },
});
