import type { Place } from '../platform.ts';

/** A message's `ts` is unique only in its channel. A thread has the id of its root. */
export const messageIdOf = (channel: string, ts: string) => `${channel}:${ts}`;

export function splitMessageId(id: string): { channel: string; ts: string } {
  const [channel = '', ts = ''] = id.split(':');
  return { channel, ts };
}

/** The arguments that name a place in a call. */
export function addressOf(place: Place): { channel: string; thread_ts?: string } {
  const { channel, ts } = splitMessageId(place.id);
  return ts ? { channel, thread_ts: ts } : { channel };
}

/** Only the ids of one-to-one DMs start with D. */
export function placeAt(channel: string, threadTs?: string): Place {
  const shared = !channel.startsWith('D');
  if (!threadTs) return { id: channel, kind: 'channel', shared };
  return { id: messageIdOf(channel, threadTs), kind: 'thread', parentId: channel, shared };
}

/** A root names its own thread, but stands at the top level. */
export function placeOfMessage(
  channel: string,
  { ts, thread_ts }: { ts: string; thread_ts?: string },
): Place {
  return placeAt(channel, thread_ts === ts ? undefined : thread_ts);
}

export const tsAt = (timeMs: number) => (timeMs / 1000).toFixed(6);

export const compareTs = (a: string, b: string) => Number(a) - Number(b);
