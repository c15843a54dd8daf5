const GLOBAL = { limit: 50, windowMs: 1000 };
const PER_CHANNEL = 5;
const LIMITED = /^(POST|PATCH|DELETE) \/channels\/:channel\/(messages(\/:message)?|typing)$/;

export const retryHeaders = (waitMs: number) => ({ 'retry-after': String(Math.ceil(waitMs / 1000)) });

/** Counts a call. Gives the headers for its response and, if it is over a limit, how long to wait. */
export function createRateLimits(channelWindowMs: number) {
  const buckets = new Map();

  function take(key: string, { limit, windowMs }) {
    const now = Date.now();
    if (!(buckets.get(key)?.resetsAt > now)) buckets.set(key, { used: 0, resetsAt: now + windowMs });
    const bucket = buckets.get(key);
    return { remaining: limit - ++bucket.used, resetsInMs: bucket.resetsAt - now };
  }

  return (route: string, channelId?: string): { headers: Record<string, string>; waitMs?: number } => {
    if (channelWindowMs === 0 || /^\w+ \/(interactions|webhooks)/.test(route)) return { headers: {} };
    const overall = take('global', GLOBAL);
    if (overall.remaining < 0) {
      return {
        headers: { 'x-ratelimit-global': 'true', 'x-ratelimit-scope': 'global' },
        waitMs: overall.resetsInMs,
      };
    }
    if (!LIMITED.test(route)) return { headers: {} };
    const { remaining, resetsInMs } = take(`${route} ${channelId}`, {
      limit: PER_CHANNEL,
      windowMs: channelWindowMs,
    });
    const headers = {
      'x-ratelimit-bucket': Buffer.from(route).toString('hex'),
      'x-ratelimit-limit': String(PER_CHANNEL),
      'x-ratelimit-remaining': String(Math.max(0, remaining)),
      'x-ratelimit-reset': String((Date.now() + resetsInMs) / 1000),
      'x-ratelimit-reset-after': String(resetsInMs / 1000),
    };
    return { headers, waitMs: remaining < 0 ? resetsInMs : undefined };
  };
}
