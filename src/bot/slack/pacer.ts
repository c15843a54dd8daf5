import { setTimeout as sleep } from 'node:timers/promises';

/**
 * What calls that can wait may use of each method: a burst, and a refill by the minute. Together they stay
 * below the method's tier, and the rest is left to final texts. Posts are counted by channel, as Slack does.
 */
const SHARES: Record<string, { burst: number; perMinute: number }> = {
  'chat.startStream': { burst: 9, perMinute: 9 },
  'chat.appendStream': { burst: 25, perMinute: 65 },
  'chat.update': { burst: 12, perMinute: 26 },
  'chat.postMessage': { burst: 5, perMinute: 30 },
  'conversations.history': { burst: 20, perMinute: 20 },
  'conversations.replies': { burst: 20, perMinute: 20 },
  'assistant.threads.setStatus': { burst: 100, perMinute: 300 },
};
const POLL_MS = 250;

/** Slack's limits are by method and workspace, so all conversations share one pacer. */
export function createPacer(now: () => number = () => performance.now()) {
  const buckets = new Map<string, { slots: number; at: number; closedUntil: number }>();

  function bucketOf(method: string, channel?: string) {
    const key = method === 'chat.postMessage' ? `${method} ${channel}` : method;
    const { burst, perMinute } = SHARES[method] ?? { burst: Infinity, perMinute: 0 };
    const at = now();
    const bucket = buckets.get(key) ?? { slots: burst, at, closedUntil: 0 };
    bucket.slots = Math.min(burst, bucket.slots + ((at - bucket.at) * perMinute) / 60_000);
    bucket.at = at;
    buckets.set(key, bucket);
    return bucket;
  }

  function hasSpare(method: string, channel?: string): boolean {
    const { slots, closedUntil } = bucketOf(method, channel);
    return slots >= 1 && closedUntil <= now();
  }

  return {
    hasSpare,

    async untilSpare(method: string): Promise<void> {
      while (!hasSpare(method)) await sleep(POLL_MS, undefined, { ref: false });
    },

    /** Counts a call. It waits only while Slack has said to. */
    async take(method: string, channel?: string): Promise<void> {
      const bucket = bucketOf(method, channel);
      if (bucket.slots > 0) bucket.slots = Math.max(0, bucket.slots - 1);
      while (bucket.closedUntil > now()) await sleep(bucket.closedUntil - now(), undefined, { ref: false });
    },

    /** After a 429. Spare slots come back only from then on, so the calls that waited go first. */
    close(method: string, channel: string | undefined, waitMs: number): void {
      const bucket = bucketOf(method, channel);
      bucket.closedUntil = Math.max(bucket.closedUntil, now() + waitMs);
      if (SHARES[method]) bucket.slots = (-waitMs * SHARES[method].perMinute) / 60_000;
    },
  };
}
