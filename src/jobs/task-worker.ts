import { HUMAN } from '../core/context.ts';
import type { Display } from '../core/display.ts';
import { conversationOf } from '../features/conversations/index.ts';
import { findTask, oldestRequest, runningTurn, unansweredPositions } from '../features/tasks/index.ts';
import type { Desk } from './desk.ts';
import { exclusively } from './exclusive.ts';
import { runRequest } from './request.ts';
import type { Runtime } from './runtime.ts';
import { runTurn } from './turn.ts';
import type { Handler } from './workers.ts';

/** A turn that was broken off, or else whatever has waited longest. */
async function nextIn(desk: Desk): Promise<(() => Promise<void>) | null> {
  const { db } = desk.ctx;
  const [turn, request, [unanswered]] = await Promise.all([
    runningTurn(db, desk.task.id),
    oldestRequest(db, desk.task.id),
    unansweredPositions(db, desk.task.id),
  ]);
  if (turn || (unanswered ?? Infinity) < (request?.position ?? Infinity)) return () => runTurn(desk, turn);
  return request ? () => runRequest(desk, request) : null;
}

/** Works through all that waits in a task, one thing at a time, while the task answers in a place of `queue`. */
export function createTaskWorker(runtime: Runtime, display: Display, queue: string): Handler {
  const { env } = runtime;
  return exclusively(env, 'taskId', async (taskId, hold) => {
    for (;;) {
      hold.signal.throwIfAborted();
      const task = await findTask(env.db, taskId);
      if (!task) return;
      const ctx = { ...env, userId: task.userId, actor: HUMAN, conversationId: task.conversationId, taskId };
      // Moving the task has woken the workers of its new place.
      if ((await conversationOf(ctx)).queue !== queue) return;
      const next = await nextIn({ runtime, display, hold, task, ctx });
      if (!next) return;
      const endBusy = display.showBusy(task.conversationId);
      await next().finally(endBusy);
    }
  });
}
