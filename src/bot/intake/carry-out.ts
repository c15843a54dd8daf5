import type { Card } from '../../core/card.ts';
import type { Transaction } from '../../core/context.ts';
import { type Intent, type Operation, parseInput } from '../../core/operation.ts';
import { blockQuote } from '../../core/text.ts';
import {
  addDelivery,
  conversationOf,
  type Delivery,
  failureCard,
  markDelivery,
  reviseDelivery,
  updateConversation,
} from '../../features/conversations/index.ts';
import { storeUpload } from '../../features/sources/index.ts';
import {
  bringTaskHere,
  enterTask,
  request,
  storePicture,
  switchedCard,
  taskOf,
} from '../../features/tasks/index.ts';
import { placeOf } from '../places.ts';
import type { Incoming } from '../platform.ts';
import type { Door, Visit } from './door.ts';
import type { Plan } from './plan.ts';
import { signFor } from './receipts.ts';
import { isPersonal } from './venue.ts';

export interface Errand {
  door: Door;
  event: Incoming;
  /** Where the event happened, and where the work takes place. */
  visit: Visit;
  venue: Visit;
  /** Where personal answers go, if they cannot be given on the spot. */
  aside: Visit | null;
  plan: Plan;
}

/** For the sender: as the direct answer to their command or click where there can be one, or else as a message. */
export function tell(tx: Transaction, { ctx }: Visit, event: Incoming, card: Card): Promise<Delivery> {
  const inTheirPlace = { ...tx, conversationId: ctx.conversationId, taskId: null };
  return addDelivery(inTheirPlace, card, { status: event.respond ? 'answered' : 'pending' });
}

/** Takes a used button off its card. A click on one that is gone has the message catch up with the card. */
async function spendButton(
  tx: Transaction,
  { delivery, button }: NonNullable<Plan['clicked']>,
): Promise<void> {
  if (button && !button.once) return;
  const buttons = delivery.card.buttons?.filter(({ once }) => !button || once !== button.once);
  const card = { ...delivery.card, buttons };
  if (delivery.status === 'answered') await markDelivery(tx.db, delivery, { card });
  else if (delivery.status !== 'streaming') await reviseDelivery(tx, delivery.id, card);
}

/** A reply or button makes its task the current one, and says so. A reaction only has the task answer here. */
async function turnTo(tx: Transaction, { event, venue }: Errand, operation: Operation): Promise<void> {
  const isDirect = venue.conversation.kind === 'direct';
  if (!tx.taskId || !(operation.inTask || (isDirect && event.type === 'click'))) return;
  const task = await taskOf(tx);
  const switches =
    operation.inTask && task.id !== venue.conversation.currentTaskId && event.type !== 'reaction';
  if (!switches) return bringTaskHere(tx, task);
  await enterTask(tx, task);
  await addDelivery(tx, switchedCard(task));
}

/** In a DM a command gets a direct answer too, unless the card may have to be edited, which such an answer cannot be. */
function isForSender({ event, plan }: Errand, operation: Operation, card: Card): boolean {
  if (event.place.kind !== 'direct') return !plan.isInTask && !operation.startsTask;
  return event.type === 'command' && !card.slot && !card.buttons?.some(({ once }) => once);
}

async function perform(tx: Transaction, errand: Errand, intent: Intent): Promise<Delivery | undefined> {
  const operation = errand.door.runtime.catalog.operation(intent.operation);
  const input = parseInput(operation, intent.input);
  if (operation.prepare) return void (await request(tx, intent));
  const { card: made } = await operation.run(tx, input, undefined);
  if (!made) return;

  const card = { taskId: operation.inTask ? tx.taskId : null, ...made };
  const clicked = errand.plan.clicked?.delivery;
  if (card.slot && card.slot === clicked?.card.slot && clicked.status !== 'answered') {
    return void (await reviseDelivery(tx, clicked.id, card));
  }
  if (errand.aside && isPersonal(operation)) {
    await addDelivery({ ...tx, conversationId: errand.aside.conversation.id }, card);
    return tell(tx, errand.visit, errand.event, { note: 'That is personal, so I sent it to you in a DM.' });
  }
  return isForSender(errand, operation, card)
    ? tell(tx, errand.visit, errand.event, card)
    : addDelivery(tx, card);
}

async function pointToThread(tx: Transaction, { door, event, visit, venue }: Errand, taskId: string | null) {
  const { id, cursor, lastPosition, parentPlaceId } = venue.conversation;
  // From the event on, so that what is said in a new thread while codde is down is read later.
  await updateConversation(tx.db, id, { cursor: cursor ?? event.cursor, activeAt: tx.clock.now() });
  const { threads } = door.surface;
  const isInView = threads?.showInChannel && lastPosition === 0 && parentPlaceId === event.place.id;
  if (event.type === 'reaction' || isInView) return;
  return tell(tx, visit, event, {
    body: `Let’s go on in ${threads?.mention(placeOf(venue.conversation))}.`,
    taskId,
  });
}

/** Does all that an event asks for in one transaction. Gives the cards that it added. */
export async function carryOut(tx: Transaction, errand: Errand): Promise<Delivery[]> {
  const { door, event, visit, venue, plan } = errand;
  const operations = plan.intents.map(({ operation }) => door.runtime.catalog.operation(operation));
  const added: (Delivery | undefined)[] = [];

  for (const problem of plan.problems ?? [])
    added.push(await tell(tx, visit, event, failureCard(problem, tx.log)));
  for (const upload of plan.uploads ?? []) await storeUpload(tx, upload);
  for (const picture of plan.pictures ?? []) await storePicture(tx, picture);
  if (plan.clicked) await spendButton(tx, plan.clicked);
  if (operations[0] && !operations[0].startsTask) await turnTo(tx, errand, operations[0]);
  for (const words of plan.heard ?? []) await addDelivery(tx, { body: `🎤 I heard:\n${blockQuote(words)}` });
  for (const intent of plan.intents) added.push(await perform(tx, errand, intent));

  const taskId = operations.some(({ startsTask }) => startsTask)
    ? (await conversationOf(tx)).currentTaskId
    : tx.taskId;
  if (venue.conversation.id !== visit.conversation.id) added.push(await pointToThread(tx, errand, taskId));
  await signFor(tx.db, visit, event, taskId, plan.heard?.join('\n') || undefined);
  return added.filter((delivery) => delivery !== undefined);
}
