import { setTimeout as sleep } from 'node:timers/promises';
import { unlessAborted } from '../../core/abort.ts';

export const MAX_ATTEMPTS = 3;

export interface Timing {
  /** Until the first word, thought or tool call, or a whole transcript. Keep-alive comments and empty chunks don't count. */
  firstOutputMs: number;
  /** Between one piece of output and the next. */
  idleMs: number;
  /** For the usage figures that follow a finished reply. */
  usageMs: number;
  /** Before the second attempt. It doubles after that. */
  backOffMs: number;
  /** A longer `Retry-After` fails the call at once. */
  longestRetryAfterMs: number;
  /** How long a call waits for the model list before it goes on with fallbacks. */
  listWaitMs: number;
  listTimeoutMs: number;
}

export function defaultTiming(openRouter: boolean): Timing {
  return {
    // A local server may first load the model, then read the prompt on a CPU.
    firstOutputMs: openRouter ? 120_000 : 300_000,
    idleMs: 60_000,
    usageMs: 3000,
    backOffMs: 500,
    longestRetryAfterMs: 30_000,
    listWaitMs: 2000,
    listTimeoutMs: 10_000,
  };
}

/** The pause after that many failures, with jitter, or as long as the server asked for. */
export function backOff(
  timing: Timing,
  failures: number,
  askedToWaitMs: number,
  signal: AbortSignal,
): Promise<void> {
  const ms = timing.backOffMs * 2 ** (failures - 1) * (0.75 + Math.random() / 2);
  return unlessAborted(sleep(Math.max(askedToWaitMs, ms), undefined, { signal }), signal);
}
