import { messageOf } from '../core/errors.ts';
import { runningTurn, type Turn, unansweredPositions } from '../features/tasks/index.ts';
import type { Desk } from './desk.ts';

/** News that reached another process's worker comes with no call. */
const LOOK_EVERY_MS = 1000;

export const STOP = Symbol('the user stopped the reply');
export const START_OVER = Symbol('the user has added something');

/** Its signal aborts with one of the reasons above, or with the hold's. */
export function watchForInterruptions({ ctx, hold }: Desk, turn: Turn, canStartOver: () => boolean) {
  const interrupted = new AbortController();
  if (turn.stopRequested) interrupted.abort(STOP);

  async function check(): Promise<void> {
    if ((await runningTurn(ctx.db, turn.taskId))?.stopRequested) return interrupted.abort(STOP);
    if (!canStartOver()) return;
    const latest = (await unansweredPositions(ctx.db, turn.taskId)).at(-1) ?? 0;
    if (latest > turn.position && canStartOver()) interrupted.abort(START_OVER);
  }
  const look = () =>
    void check().catch((error) => ctx.log.debug({ reason: messageOf(error) }, 'Could not check a turn'));

  const timer = setInterval(look, LOOK_EVERY_MS);
  hold.listeners.add(look);
  look();
  return {
    signal: AbortSignal.any([hold.signal, interrupted.signal]),
    close() {
      clearInterval(timer);
      hold.listeners.delete(look);
    },
  };
}
