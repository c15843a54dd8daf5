import type { Context, Write } from '../core/context.ts';
import type { Display } from '../core/display.ts';
import type { Task } from '../features/tasks/index.ts';
import type { Hold } from './exclusive.ts';
import type { Runtime } from './runtime.ts';

/** What a worker has before it while it holds a task. */
export interface Desk {
  runtime: Runtime;
  display: Display;
  hold: Hold;
  task: Task;
  ctx: Context;
}

/** Work that has failed or crashed this often is given up, so that it cannot hold up its task for ever. */
export const MAX_ATTEMPTS = 4;

/** Transactions that commit only while the task is still this worker's. */
export function writerFor({ runtime, hold }: Desk, ctx: Context): Write {
  return (work) =>
    runtime.outbox.transact(ctx, async (tx) => {
      await hold.lease.confirm(tx.db);
      return work(tx);
    });
}
