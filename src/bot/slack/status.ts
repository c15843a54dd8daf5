import { oneLine, shorten } from '../../core/text.ts';
import type { Place } from '../platform.ts';
import type { Api } from './api.ts';
import { addressOf } from './places.ts';
import { Recent } from './recent.ts';

const METHOD = 'assistant.threads.setStatus';
const THINKING = 'is thinking…';
const MAX_STATUS_LENGTH = 100;

/** The line under a thread that says what the bot is doing. It stands in for typing, which bots cannot show. */
export function createStatuses(api: Api) {
  const shown = new Recent<{ status: string; settled: Promise<unknown> }>();

  function argumentsFor(place: Place, status: string) {
    const { channel, thread_ts } = addressOf(place);
    return { channel_id: channel, thread_ts, status };
  }

  return {
    /** Without a text, it keeps the status that is there. */
    async show(place: Place, text?: string): Promise<void> {
      if (place.kind !== 'thread') return;
      const before = shown.get(place.id);
      const status = shorten(oneLine(text ?? before?.status ?? ''), MAX_STATUS_LENGTH) || THINKING;
      const sent = Promise.resolve(before?.settled).then(() =>
        api.callIfSpare(METHOD, argumentsFor(place, status)),
      );
      shown.set(place.id, { status, settled: sent.catch(() => {}) });
      await sent;
    },

    /** Slack clears it on a post, but not on an edit, nor if the status arrives after the post. Nothing waits for this. */
    clear(place: Place): void {
      const before = shown.get(place.id);
      if (!before?.status) return;
      const settled = before.settled.then(() => api.call(METHOD, argumentsFor(place, ''))).catch(() => {});
      shown.set(place.id, { status: '', settled });
    },
  };
}
