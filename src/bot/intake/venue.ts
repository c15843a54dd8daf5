import { UserError } from '../../core/errors.ts';
import { type Operation, parseInput } from '../../core/operation.ts';
import { findConversations } from '../../features/conversations/index.ts';
import { taskOf } from '../../features/tasks/index.ts';
import { type Incoming, type Place, SurfaceError } from '../platform.ts';
import { type Door, type Visit, visitDm, visitPlace, visitTo } from './door.ts';
import type { Plan } from './plan.ts';

async function openThread(door: Door, visit: Visit, event: Incoming, name: string): Promise<Visit> {
  const { place, sender } = event;
  const { platform, threads } = door.surface;
  if (place.kind === 'thread') {
    const present = await findConversations(visit.ctx.db, { platform, placeId: place.id });
    if (present.every(({ currentTaskId }) => !currentTaskId)) return visit;
  }
  if (!threads) throw new UserError('I cannot open a thread here. Send me a direct message instead.');
  const channel: Place =
    place.kind === 'thread' ? { id: place.parentId ?? '', kind: 'channel', shared: place.shared } : place;
  const fromMessageId = event.type === 'message' && place.kind === 'channel' ? event.messageId : undefined;
  const thread = await threads.open(channel, { name, senderId: sender.id, fromMessageId }).catch((error) => {
    if (!(error instanceof SurfaceError)) throw error;
    throw new UserError(
      error.code === 'refused' ? error.message : 'I could not open a thread just now. Try again.',
    );
  });
  return visitPlace(door, { userId: visit.ctx.userId, sender }, thread, name);
}

/** From a DM, a task that has moved on from its thread, or never had one, goes on in private. */
async function threadOf(door: Door, visit: Visit, event: Incoming, taskId: string): Promise<Visit> {
  const { db, userId } = visit.ctx;
  const task = await taskOf({ db, userId, taskId });
  const threads = await findConversations(db, {
    userId,
    platform: door.surface.platform,
    kind: 'thread',
    currentTaskId: taskId,
  });
  const thread =
    threads.find(({ id }) => id === task.conversationId) ??
    threads.find(({ shared }) => shared === event.place.shared);
  if (thread) return visitTo(door, thread);
  if (!event.place.shared) return openThread(door, visit, event, task.title);
  throw new UserError('That belongs to a task that has no thread here. /resume it in a DM with me.');
}

/** Where the work takes place. A `direct` place holds every task; elsewhere each has a thread of its own. */
export async function venueFor(door: Door, visit: Visit, event: Incoming, plan: Plan): Promise<Visit> {
  const [intent] = plan.intents;
  if (!intent || event.place.kind === 'direct') return visit;
  const operation: Operation = door.runtime.catalog.operation(intent.operation);
  if (operation.startsTask) {
    return openThread(door, visit, event, operation.startsTask(parseInput(operation, intent.input)));
  }
  const isElsewhere = plan.isInTask && plan.taskId !== visit.conversation.currentTaskId;
  return isElsewhere && plan.taskId ? threadOf(door, visit, event, plan.taskId) : visit;
}

/** What is no part of a task's thread is for the sender's eyes only. */
export const isPersonal = ({ inTask, startsTask, impersonal }: Operation) =>
  !(inTask || startsTask || impersonal);

/** The sender's DM, if the event asks for something personal where it could only be answered for all to see. */
export async function asideFor(door: Door, visit: Visit, event: Incoming, plan: Plan): Promise<Visit | null> {
  const operations = plan.intents.map(({ operation }) => door.runtime.catalog.operation(operation));
  if (!event.place.shared || event.respond || !operations.some(isPersonal)) return null;
  return visitDm(door, visit, event.sender).catch(() => {
    throw new UserError('That is for your eyes only, and I could not open a DM. Use the slash command.');
  });
}
