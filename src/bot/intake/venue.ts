import { UserError } from '../../core/errors.ts';
import { type Operation, parseInput } from '../../core/operation.ts';
import { findConversations } from '../../features/conversations/index.ts';
import { type Incoming, type Place, SurfaceError } from '../platform.ts';
import { type Door, type Visit, visitPlace, visitTo } from './door.ts';
import type { Plan } from './plan.ts';

async function openThread(door: Door, visit: Visit, event: Incoming, name: string): Promise<Visit> {
  const { place, sender } = event;
  const { platform, threads } = door.surface;
  if (place.kind === 'thread') {
    const present = await findConversations(visit.ctx.db, { platform, placeId: place.id });
    if (present.every(({ currentTaskId }) => !currentTaskId)) return visit;
  }
  if (!threads) throw new UserError('I cannot open a thread here. Send me a direct message instead.');
  const channel: Place = place.kind === 'thread' ? { id: place.parentId ?? '', kind: 'channel' } : place;
  const fromMessageId = event.type === 'message' && place.kind === 'channel' ? event.messageId : undefined;
  const thread = await threads.open(channel, { name, senderId: sender.id, fromMessageId }).catch((error) => {
    if (!(error instanceof SurfaceError)) throw error;
    throw new UserError(
      error.code === 'refused' ? error.message : 'I could not open a thread just now. Try again.',
    );
  });
  return visitPlace(door, visit.ctx.userId, thread, name);
}

async function threadOf(door: Door, { ctx }: Visit, currentTaskId: string): Promise<Visit> {
  const { platform } = door.surface;
  const [thread] = await findConversations(ctx.db, {
    userId: ctx.userId,
    platform,
    kind: 'thread',
    currentTaskId,
  });
  if (!thread)
    throw new UserError('That belongs to a task that has no thread here. /resume it in a DM with me.');
  return visitTo(door, thread);
}

/** Where the work takes place. A DM holds every task; in a server each has a thread of its own. */
export async function venueFor(door: Door, visit: Visit, event: Incoming, plan: Plan): Promise<Visit> {
  const [intent] = plan.intents;
  if (!intent || event.place.kind === 'direct') return visit;
  const operation: Operation = door.runtime.catalog.operation(intent.operation);
  if (operation.startsTask) {
    return openThread(door, visit, event, operation.startsTask(parseInput(operation, intent.input)));
  }
  const isElsewhere = operation.inTask && plan.taskId !== visit.conversation.currentTaskId;
  return isElsewhere && plan.taskId ? threadOf(door, visit, plan.taskId) : visit;
}

export const canRespond = (event: Incoming) => 'respond' in event && event.respond !== undefined;

/** What is no part of a task's thread is for the sender's eyes only. */
export const isPersonal = ({ inTask, startsTask, impersonal }: Operation) =>
  !(inTask || startsTask || impersonal);

/** The sender's DM, if the event asks for something personal where it could only be answered for all to see. */
export async function asideFor(door: Door, visit: Visit, event: Incoming, plan: Plan): Promise<Visit | null> {
  const operations = plan.intents.map(({ operation }) => door.runtime.catalog.operation(operation));
  if (event.place.kind === 'direct' || canRespond(event) || !operations.some(isPersonal)) return null;
  const direct = await door.surface.openDirect(event.sender.id).catch(() => {
    throw new UserError('That is for your eyes only, and I could not open a DM. Use the slash command.');
  });
  return visitPlace(door, visit.ctx.userId, direct);
}
