import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5000;

export type Lanes = ReturnType<typeof createLanes>;

/** Work in one lane runs in order, and lanes run side by side. A place is a lane. */
export function createLanes(log: Log, platform: string, isRefusal: (error: unknown) => boolean) {
  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);
  const tails = new Map<string, Promise<void>>();

  return {
    /** Never rejects. Once closed, nothing more starts: a later event must not pass one that was given up. */
    add(lane: string, work: () => Promise<void>): Promise<void> {
      const tail: Promise<void> = (tails.get(lane) ?? Promise.resolve())
        .then(() => (signal.aborted ? undefined : work()))
        .catch((error) => {
          if (!signal.aborted)
            log.warn({ lane, reason: messageOf(error) }, `Skipped an event from ${platform}`);
        })
        .finally(() => {
          if (tails.get(lane) === tail) tails.delete(lane);
        });
      tails.set(lane, tail);
      return tail;
    },

    /** Repeats the call, and so holds its lane, until it succeeds, the platform refuses it or the lanes close. */
    async persist<Result>(what: string, call: () => Promise<Result>): Promise<Result> {
      for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
        signal.throwIfAborted();
        try {
          return await call();
        } catch (error) {
          if (isRefusal(error) || signal.aborted) throw error;
          log.warn({ reason: messageOf(error) }, `Could not ${what}; trying again`);
          await sleep(pauseMs, undefined, { signal });
        }
      }
    },

    /** Resolves when the work that has begun is over. */
    async close(): Promise<void> {
      closing.abort();
      await Promise.all(tails.values());
    },
  };
}
