import { setTimeout as sleep } from 'node:timers/promises';
import type { Incoming, Place } from '../platform.ts';
import { type CatchUp, startCatchUp } from './catch-up.ts';
import type { Context } from './context.ts';
import { Recent } from './recent.ts';

const DRAIN_TIMEOUT_MS = 1500;

export type Inbox = ReturnType<typeof createInbox>;

/** Holds events that Slack has had an acknowledgement for, and so will not send again, until they are stored. */
export function createInbox(context: Context) {
  const { lanes, intake } = context;
  const stored = new Recent<true>();
  const pending = new Set<Promise<void>>();
  const pendingMessages = new Map<string, Promise<void>>();
  let catchUp: CatchUp | undefined;

  /** The intake keeps no receipt of a stranger's event, so it would refuse each copy. */
  async function store(event: Incoming): Promise<void> {
    if (stored.has(event.key)) return;
    await lanes.persist('store a message', () => intake.receive(event));
    stored.set(event.key, true);
  }

  /** Takes its turn at once, and runs after what the place has missed and after a thread's root. Never rejects. */
  function inTurn(place: Place, work: () => Promise<void>, messageId?: string): Promise<void> {
    const missed = catchUp;
    const root = pendingMessages.get(place.id);
    const done: Promise<void> = lanes
      .add(place.id, async () => {
        await root;
        await missed?.finish(place.id);
        await work();
      })
      .finally(() => {
        pending.delete(done);
        if (messageId) pendingMessages.delete(messageId);
      });
    pending.add(done);
    if (messageId) pendingMessages.set(messageId, done);
    return done;
  }

  return {
    store,
    inTurn,

    /** Call it on each new connection, before its first event. */
    catchUp(): void {
      catchUp?.abandon();
      catchUp = startCatchUp(context, store);
    },

    /** A click or a reaction cannot be read again later, so what waits gets a moment to be stored. */
    async close(): Promise<void> {
      catchUp?.abandon();
      const briefly = (work: Promise<unknown>) =>
        Promise.race([work, sleep(DRAIN_TIMEOUT_MS, undefined, { ref: false })]);
      await briefly(Promise.all(pending));
      await briefly(lanes.close());
    },
  };
}
