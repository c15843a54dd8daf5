import type { Button } from '../../core/card.ts';
import { UserError } from '../../core/errors.ts';
import { type Intent, parseInput } from '../../core/operation.ts';
import { storable } from '../../core/text.ts';
import { type Delivery, nearbyTaskId } from '../../features/conversations/index.ts';
import { findButton } from '../buttons.ts';
import type { Incoming } from '../platform.ts';
import { type Unpacked, unpack } from './attachments.ts';
import { intentOf, typedCommand } from './commands.ts';
import type { Door, Visit } from './door.ts';
import { taskOfMessage } from './receipts.ts';

export const NOT_YOURS = 'That button belongs to someone else, or to data that is no longer here.';

/** What an event asks for. */
export interface Plan extends Partial<Unpacked> {
  intents: Intent[];
  taskId: string | null;
  /** It takes place in the task's thread, where tasks have threads. */
  isInTask?: boolean;
  clicked?: { delivery: Delivery; button?: Button };
}

type Of<Type> = Extract<Incoming, { type: Type }>;

async function planWords(door: Door, visit: Visit, event: Of<'message' | 'command'>): Promise<Plan> {
  const { catalog } = door.runtime;
  const { ctx } = visit;
  const typed = event.type === 'message' ? storable(event.text).trim() : '';
  const repliedTo = event.type === 'message' && event.place.kind === 'direct' && event.replyToId;
  const taskId = (repliedTo && (await taskOfMessage(ctx.db, visit.conversation, repliedTo))) || ctx.taskId;
  const called = event.type === 'command' ? event : typedCommand(catalog, typed);
  const unpacked = await unpack(door, { ...visit, ctx: { ...ctx, taskId } }, event.attachments);
  const message = {
    text: [typed, ...unpacked.heard].filter(Boolean).join('\n'),
    uploads: unpacked.uploads.map(({ id, name }) => ({ id, name })),
    pictures: unpacked.pictures.map(({ id }) => id),
  };

  const isWordless = called ? Object.keys(called.options).length === 0 : !message.text;
  const isEmpty = isWordless && message.uploads.length + message.pictures.length === 0;
  if (isEmpty && unpacked.problems.length > 0) return { ...unpacked, taskId, intents: [] };
  if (called) return { ...unpacked, taskId, intents: [intentOf(catalog, called, message)] };
  // A sticker or a bare mention says nothing, so it needs an answer only where no task is open.
  if (isEmpty && taskId) return { taskId, intents: [] };
  return { ...unpacked, taskId, intents: await catalog.interpret({ ...ctx, taskId }, message) };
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
  { ctx, conversation }: Visit,
  { messageId, emoji }: Of<'reaction'>,
): Promise<Plan> {
  const taskId = (await taskOfMessage(ctx.db, conversation, messageId)) ?? ctx.taskId;
  const operation = runtime.catalog.reactions.get(emoji);
  return { taskId, intents: taskId && operation ? [{ operation }] : [] };
}

/** In a channel, where no task is open, a command such as /save is for the latest thread. */
async function locate({ runtime }: Door, { ctx, conversation }: Visit, plan: Plan): Promise<Plan> {
  const [intent] = plan.intents;
  if (!intent || conversation.kind === 'direct') return plan;
  const operation = runtime.catalog.operation(intent.operation);
  if (operation.inTask)
    return { ...plan, isInTask: true, taskId: plan.taskId ?? (await nearbyTaskId(ctx.db, conversation)) };
  const taskId =
    !conversation.shared && (await operation.returnsTo?.(ctx, parseInput(operation, intent.input)));
  return taskId ? { ...plan, isInTask: true, taskId } : plan;
}

/** Reads, downloads and listens, and changes nothing. A reply, button or reaction picks its message's task. */
export async function planFor(door: Door, visit: Visit, event: Incoming): Promise<Plan> {
  if (event.type === 'click') return locate(door, visit, await planClick(visit, event));
  const plan = event.type === 'reaction' ? planReaction(door, visit, event) : planWords(door, visit, event);
  return locate(door, visit, await plan);
}
