import { randomUUID } from 'node:crypto';
import type { Button } from '../../core/card.ts';
import { UserError } from '../../core/errors.ts';
import type { Intent } from '../../core/operation.ts';
import { storable } from '../../core/text.ts';
import type { Delivery } from '../../features/conversations/index.ts';
import type { Upload } from '../../features/sources/index.ts';
import { findButton } from '../buttons.ts';
import type { Attachment, Incoming } from '../platform.ts';
import { intentOf, typedCommand } from './commands.ts';
import type { Door, Visit } from './door.ts';
import { taskOfMessage } from './receipts.ts';

export const NOT_YOURS = 'That button belongs to someone else, or to data that is no longer here.';

/** What an event asks for. */
export interface Plan {
  intents: Intent[];
  taskId: string | null;
  uploads?: Upload[];
  /** Attachments that could not be had. The rest of the message still counts. */
  problems?: UserError[];
  clicked?: { delivery: Delivery; button?: Button };
}

type Of<Type> = Extract<Incoming, { type: Type }>;

async function download(attachments: Attachment[]) {
  const uploads: Upload[] = [];
  const problems: UserError[] = [];
  for (const attachment of attachments) {
    try {
      uploads.push({ id: randomUUID(), name: storable(attachment.name), bytes: await attachment.download() });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push(error);
    }
  }
  return { uploads, problems, refs: uploads.map(({ id, name }) => ({ id, name })) };
}

async function planWords({ runtime: { catalog } }: Door, { ctx }: Visit, event: Of<'message' | 'command'>) {
  const text = event.type === 'message' ? storable(event.text).trim() : '';
  const repliedTo = event.type === 'message' && event.place.kind === 'direct' && event.replyToId;
  const taskId = (repliedTo && (await taskOfMessage(ctx, repliedTo))) || ctx.taskId;
  const { refs, ...files } = await download(event.attachments);
  const called = event.type === 'command' ? event : typedCommand(catalog, text);

  const isWordless = called ? Object.keys(called.options).length === 0 : !text;
  const isEmpty = isWordless && refs.length === 0;
  if (isEmpty && files.problems.length > 0) return { ...files, taskId, intents: [] };
  if (called) return { ...files, taskId, intents: [intentOf(catalog, called, refs)] };
  // A sticker or a bare mention says nothing, so it needs an answer only where no task is open.
  if (isEmpty && taskId) return { taskId, intents: [] };
  return { ...files, taskId, intents: await catalog.interpret({ ...ctx, taskId }, { text, uploads: refs }) };
}

async function planClick({ ctx }: Visit, { buttonId, formValues }: Of<'click'>): Promise<Plan> {
  const clicked = await findButton(ctx.db, ctx.userId, buttonId);
  if (!clicked) throw new UserError(NOT_YOURS);
  const { delivery, button } = clicked;
  const intents = button ? [{ operation: button.operation, input: { ...formValues, ...button.input } }] : [];
  return { clicked, intents, taskId: delivery.taskId ?? ctx.taskId };
}

async function planReaction(
  { runtime }: Door,
  { ctx }: Visit,
  { messageId, emoji }: Of<'reaction'>,
): Promise<Plan> {
  const taskId = (await taskOfMessage(ctx, messageId)) ?? ctx.taskId;
  const operation = runtime.catalog.reactions.get(emoji);
  return { taskId, intents: taskId && operation ? [{ operation }] : [] };
}

/** Reads and downloads, and writes nothing. A reply, button or reaction picks its message's task. */
export function planFor(door: Door, visit: Visit, event: Incoming): Promise<Plan> {
  if (event.type === 'click') return planClick(visit, event);
  return event.type === 'reaction' ? planReaction(door, visit, event) : planWords(door, visit, event);
}
