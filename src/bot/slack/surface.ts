import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import type { Surface } from '../platform.ts';
import { apiFor } from './api.ts';
import { allowing, asSurfaceCall } from './failures.ts';
import { readAfter } from './history.ts';
import { addressOf, messageIdOf, splitMessageId, tsAt } from './places.ts';
import { layOut } from './render/index.ts';
import { createStatuses } from './status.ts';
import { createStreams } from './streams.ts';
import { createThreads } from './threads.ts';
import { createWriter, MARKS, marked } from './writer.ts';

/** One reply can go on at this pace for good. Several share what the pacer has. */
const PREVIEW_INTERVAL_MS = 1000;

export function createSlackSurface({ config, log }: { config: Config; log: Log }): Surface {
  const api = apiFor(config);
  const writer = createWriter(api, log);
  const streams = createStreams(api, writer);
  const statuses = createStatuses(api);

  return {
    platform: 'slack',
    previewIntervalMs: PREVIEW_INTERVAL_MS,
    layOut: (card) => layOut(card),
    threads: createThreads(api, writer),

    post: (place, message, key) =>
      asSurfaceCall(async () => {
        const streamed = await streams.start(place, message);
        const messageId = streamed ?? (await writer.post(place, message, marked('delivery', { key })));
        statuses.clear(place);
        return messageId;
      }),

    edit: (place, messageId, message) =>
      asSurfaceCall(async () => {
        await streams.edit(messageId, message);
        statuses.clear(place);
      }),

    remove: (place, messageId) =>
      asSurfaceCall(async () => {
        await streams.end(messageId);
        await api
          .call('chat.delete', splitMessageId(messageId))
          .catch(allowing('message_not_found', 'channel_not_found'));
        statuses.clear(place);
      }),

    postedSince: (place, since) =>
      asSurfaceCall(async () => {
        const bot = await api.identify();
        const messages = await readAfter(api, place, tsAt(since.getTime() - 1)).catch(
          allowing('thread_not_found'),
        );
        // A stream takes no metadata at its start.
        return (messages ?? [])
          .filter(({ user, subtype }) => user === bot.user_id && !subtype)
          .filter(({ metadata }) => !metadata || metadata.event_type === MARKS.delivery)
          .map(({ ts }) => messageIdOf(addressOf(place).channel, ts));
      }),

    showTyping: (place) => asSurfaceCall(() => statuses.show(place)),
    showStatus: (place, status) => asSurfaceCall(() => statuses.show(place, status)),
    // Slack runs no slash command in a thread, and reserves many names.
    spellCommand: (name) => `!${name}`,
    openDirect: (accountId) => asSurfaceCall(() => api.openDirect(accountId)),
  };
}
