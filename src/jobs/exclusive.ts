import type { Environment } from '../core/context.ts';
import { type Lease, takeLease } from './leases.ts';
import type { Handler } from './workers.ts';

export interface Hold {
  lease: Lease;
  /** Aborts when the lease is lost or the process stops. */
  signal: AbortSignal;
  /** Each is called when another job for the same thing arrives meanwhile. */
  listeners: Set<() => void>;
}

/**
 * A handler for work that only one worker at a time may do on one thing: the one whose id is in `field`.
 * A job that finds this process at it already has it take another look. One that finds another process waits.
 */
export function exclusively(
  env: Pick<Environment, 'db' | 'log'>,
  field: string,
  work: (id: string, hold: Hold) => Promise<void>,
): Handler {
  const underWay = new Map<string, Set<() => void>>();

  return async ({ [field]: id = '' }, stopping) => {
    const others = underWay.get(id);
    if (others) {
      for (const listener of others) listener();
      return 'done';
    }

    let isWanted = true;
    const wantAgain = () => {
      isWanted = true;
    };
    const listeners = new Set([wantAgain]);
    underWay.set(id, listeners);
    try {
      while (isWanted) {
        const lease = await takeLease(env, `${field}:${id}`);
        if (!lease) return 'busy';
        isWanted = false;
        const signal = AbortSignal.any([stopping, lease.signal]);
        await work(id, { lease, signal, listeners }).finally(lease.release);
      }
      return 'done';
    } finally {
      underWay.delete(id);
    }
  };
}
