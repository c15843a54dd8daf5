import type { Dialogue } from '../core/agent.ts';
import type { Card } from '../core/card.ts';
import type { Transaction } from '../core/context.ts';
import type { Preview } from '../core/display.ts';
import { UserError } from '../core/errors.ts';
import { shorten } from '../core/text.ts';
import { conversationOf, failureCard, findDelivery } from '../features/conversations/index.ts';
import {
  addMessage,
  beginTurn,
  endTurn,
  latestPictures,
  markAnswered,
  type Turn,
  takePosition,
  transcriptOf,
  updateTurn,
} from '../features/tasks/index.ts';
import {
  type Answer,
  answer,
  assignAgent,
  type TurnEvent,
  type TurnSetting,
  vetted,
} from '../harness/index.ts';
import { type Desk, MAX_ATTEMPTS, writerFor } from './desk.ts';
import { START_OVER, STOP, watchForInterruptions } from './interruptions.ts';
import { preparationFor } from './runtime.ts';

async function dialogueBefore({ ctx }: Desk, turn: Turn): Promise<Dialogue> {
  const [messages, pictures] = await Promise.all([transcriptOf(ctx), latestPictures(ctx)]);
  const transcript = messages
    .filter(({ position }) => position < turn.position)
    .map((message) => ({
      ...message,
      pictures: pictures.filter(({ position }) => position === message.position),
    }));
  return {
    earlier: transcript.filter(({ awaitsReply }) => !awaitsReply),
    unanswered: transcript.filter(({ awaitsReply }) => awaitsReply),
  };
}

/** A turn that has done nothing yet moves to the end, and so also answers what has come since. */
async function takeUpAgain(tx: Transaction, turn: Turn, attempts: number): Promise<Turn> {
  const position = turn.steps.length > 0 ? turn.position : await takePosition(tx, turn.taskId);
  return updateTurn(tx, turn.id, { position, attempts });
}

async function replyCard(tx: Transaction, { agent, task, turn }: TurnSetting, reply: Answer): Promise<Card> {
  const isCurrent = (await conversationOf(tx)).currentTaskId === task.id;
  const notes = [...(isCurrent ? [] : [`In “${shorten(task.title, 80)}”.`]), ...reply.notes];
  if (!reply.text) return { note: reply.notes.length > 0 ? notes.join(' ') : undefined };
  const reasoning = {
    label: 'Reasoning',
    operation: 'show_reasoning',
    input: { turnId: turn.id },
    once: 'reasoning',
  };
  return {
    body: reply.text,
    note: notes.join(' ') || undefined,
    buttons: [...agent.buttons(turn.position), ...(reply.reasoning ? [reasoning] : [])],
  };
}

async function conclude(setting: TurnSetting, reply: Answer, status: Turn['status']): Promise<void> {
  const { agent, turn, write } = setting;
  await write(async (tx) => {
    await markAnswered(tx, turn.taskId, turn.position);
    if (reply.text) await addMessage(tx, { role: 'assistant', text: reply.text }, turn.position);
    await agent.heed(tx, reply.directives);
    await endTurn(tx, turn.id, await replyCard(tx, setting, reply), { status, reasoning: reply.reasoning });
  });
}

/** Streams the reply and commits it. Says whether the turn is over, or has to start over. */
async function attempt(desk: Desk, turn: Turn, preview: Preview): Promise<boolean> {
  const { runtime, task } = desk;
  const assignment = assignAgent(runtime.catalog, task);
  let isCommitted = turn.steps.length > 0;
  let written = '';

  function emit(event: TurnEvent): void {
    if (event.type === 'text') written = event.text;
    isCommitted ||= event.type === 'acting' || written !== '';
    preview.show({ body: written, note: event.type === 'status' ? event.text : undefined });
  }

  const dialogue = await dialogueBefore(desk, turn);
  const watch = watchForInterruptions(desk, turn, () => !isCommitted);
  const asAgent = { ...desk.ctx, actor: assignment.agent.name };
  const ctx = preparationFor(runtime, asAgent, watch.signal);
  const setting = { ...assignment, ctx, write: writerFor(desk, asAgent), task, turn, dialogue, emit };
  let whole: Answer | undefined;
  try {
    watch.signal.throwIfAborted();
    // What it was to answer may have been deleted.
    whole = await (dialogue.unanswered.length > 0 ? answer(setting) : vetted(setting, ''));
  } catch (error) {
    if (watch.signal.reason === START_OVER) return false;
    if (watch.signal.reason !== STOP) throw error;
  } finally {
    watch.close();
  }

  await preview.close();
  if (whole) await conclude(setting, whole, 'done');
  else {
    const part = await vetted(setting, written.trim());
    await conclude(setting, { ...part, notes: ['Stopped.', ...part.notes] }, 'stopped');
  }
  return true;
}

/** Answers every message that waits in the task, in a new turn or in one that was broken off. */
export async function runTurn(desk: Desk, brokenOff?: Turn): Promise<void> {
  const { ctx, task, hold } = desk;
  const write = writerFor(desk, ctx);
  if (brokenOff && (await findDelivery(ctx.db, brokenOff.id))?.conversationId !== task.conversationId) {
    // The task has moved. Its half reply is taken away, and a new turn answers in the new place.
    return write((tx) => endTurn(tx, brokenOff.id, {}, { status: 'stopped' }));
  }

  let turn = await write((tx) =>
    brokenOff ? takeUpAgain(tx, brokenOff, brokenOff.attempts + 1) : beginTurn(tx, task.id),
  );
  const preview = desk.display.openPreview(turn.id);
  try {
    if (turn.attempts > MAX_ATTEMPTS) throw new Error('The reply was broken off too often');
    while (!(await attempt(desk, turn, preview))) {
      preview.show({});
      turn = await write((tx) => takeUpAgain(tx, turn, turn.attempts));
    }
  } catch (error) {
    await preview.close();
    hold.signal.throwIfAborted();
    if (!(error instanceof UserError) && turn.attempts < MAX_ATTEMPTS) throw error;
    const card = { ...failureCard(error, ctx.log), note: 'What you said is kept. Write again to go on.' };
    await write(async (tx) => {
      await markAnswered(tx, task.id, turn.position);
      await endTurn(tx, turn.id, card, { status: 'stopped' });
    });
  }
}
