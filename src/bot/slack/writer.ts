import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../core/log.ts';
import type { Outgoing, Place } from '../platform.ts';
import type { Api } from './api.ts';
import { allowing, hasCode, isRefusal } from './failures.ts';
import { postedSchema } from './payloads.ts';
import { addressOf, messageIdOf, splitMessageId } from './places.ts';
import { renderMessage } from './render/index.ts';
import { createPictures, upload } from './uploads.ts';

/** Slack refuses a picture until it has worked through the upload. */
const PICTURE_PAUSES_MS = [300, 900, 1800];
const NO_FILES = 'The rest is a file, which I may not send here. Ask an admin to allow me files:write.';

/** The event types in a message's metadata, which tell the bot's messages apart in the history. */
export const MARKS = { delivery: 'codde_delivery', root: 'codde_thread', aside: 'codde_aside' };

export const marked = (mark: keyof typeof MARKS, payload = {}) => ({
  event_type: MARKS[mark],
  event_payload: payload,
});

export const NO_UNFURLS = { unfurl_links: false, unfurl_media: false };

export type Writer = ReturnType<typeof createWriter>;

/** Writes whole messages, with their pictures and files. */
export function createWriter(api: Api, log: Log) {
  const picturesOf = createPictures(api, log);

  async function write(method: string, args: { channel: string }, message: Outgoing): Promise<unknown> {
    if (message.preview) return api.callIfSpare(method, { ...args, ...renderMessage(message) });
    const pictures = await picturesOf(args.channel, message.equations);
    for (const pauseMs of pictures.size > 0 ? [0, ...PICTURE_PAUSES_MS] : []) {
      await sleep(pauseMs);
      const sent = api.call(method, { ...args, ...renderMessage(message, pictures) });
      const answer = await sent.catch(allowing('invalid_blocks'));
      if (answer) return answer;
    }
    return api.call(method, { ...args, ...renderMessage(message) });
  }

  async function update(messageId: string, message: Outgoing): Promise<void> {
    const target = splitMessageId(messageId);
    const { file, preview } = message;
    if (!file || preview) return void (await write('chat.update', target, message));
    try {
      const withFile = { ...target, file_ids: [await upload(api, file.name, Buffer.from(file.text))] };
      await write('chat.update', withFile, message);
    } catch (error) {
      if (!isRefusal(error) || hasCode(error, 'message_not_found')) throw error;
      await write('chat.update', target, { ...message, note: NO_FILES });
    }
  }

  return {
    update,

    async post(place: Place, message: Outgoing, metadata: ReturnType<typeof marked>): Promise<string> {
      const args = { ...addressOf(place), ...NO_UNFURLS, metadata };
      const { ts } = postedSchema.parse(await write('chat.postMessage', args, message));
      const messageId = messageIdOf(args.channel, ts);
      // Only an update can attach a file. Shared by itself it would be a second message, with no id to edit.
      if (message.file && !message.preview) await update(messageId, message);
      return messageId;
    },
  };
}
