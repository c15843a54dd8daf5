import type { Outgoing, Place } from '../platform.ts';
import type { Api } from './api.ts';
import { allowing, hasCode, isRefusal, NoSlotError } from './failures.ts';
import { postedSchema } from './payloads.ts';
import { addressOf, messageIdOf, splitMessageId } from './places.ts';
import { Recent } from './recent.ts';
import { closingBlocks, streamText } from './render/index.ts';
import type { Writer } from './writer.ts';

/** After Slack has refused a stream in a channel, replies there do not begin with another refusal. */
const REFUSAL_REMEMBERED_MS = 10 * 60_000;

/** `sent` is null when a call's outcome is unknown, and with it what the stream shows. */
type Stream = { sent: string | null; isStoppedByUser?: boolean };

/** A stream holds running text and closing blocks. It has no switch against unfurling, so it holds no link. */
const isRunningText = ({ title, body = '', fields, file, equations, preview }: Outgoing) =>
  !(title || fields?.length || file || (equations?.length && !preview) || /:\/\/|\bwww\./i.test(body));

/** Slack's native streaming, which gives way to `writer` wherever it cannot show what is asked. */
export function createStreams(api: Api, writer: Writer) {
  const streams = new Recent<Stream>();
  const refusedAt = new Recent<number>();

  /** Whatever Slack has against stopping it, the update that follows will tell. */
  async function stop(messageId: string, { preview }: Outgoing): Promise<void> {
    await (preview ? api.callIfSpare : api.call)('chat.stopStream', splitMessageId(messageId)).catch(
      (error) => {
        if (!isRefusal(error)) throw error;
      },
    );
    streams.delete(messageId);
  }

  /** Gives false if the message has to be rewritten instead. */
  async function extend(messageId: string, stream: Stream, message: Outgoing): Promise<boolean> {
    const { sent } = stream;
    const text = streamText(message.body ?? '', !message.preview);
    if (sent === null || !isRunningText(message) || !text.startsWith(sent)) return false;
    const args = { ...splitMessageId(messageId), markdown_text: text.slice(sent.length) || undefined };
    try {
      stream.sent = null;
      if (!message.preview) {
        const blocks = closingBlocks(message);
        await api.call('chat.stopStream', { ...args, ...(blocks.length > 0 && { blocks }) });
        streams.delete(messageId);
      } else if (args.markdown_text?.trim()) await api.callIfSpare('chat.appendStream', args);
      // White space waits for the words after it.
      stream.sent = args.markdown_text?.trim() ? text : sent;
      return true;
    } catch (error) {
      if (error instanceof NoSlotError) stream.sent = sent;
      if (!isRefusal(error)) throw error;
      stream.isStoppedByUser = hasCode(error, 'stopped_by_user');
      if (hasCode(error, 'message_not_in_streaming_state')) streams.delete(messageId);
      return false;
    }
  }

  return {
    /** Gives the message's id, or nothing if it has to be posted instead. */
    async start(place: Place, message: Outgoing): Promise<string | undefined> {
      if (!message.preview || place.kind !== 'thread' || !isRunningText(message)) return;
      const { channel, thread_ts } = addressOf(place);
      const sent = streamText(message.body ?? '');
      const isRefused = Date.now() - (refusedAt.get(channel) ?? 0) < REFUSAL_REMEMBERED_MS;
      if (!sent.trim() || isRefused || (place.shared && !place.accountId)) return;
      const recipient = place.shared && {
        recipient_user_id: place.accountId,
        recipient_team_id: (await api.identify()).team_id,
      };
      try {
        const answer = await api.callIfSpare('chat.startStream', {
          channel,
          thread_ts,
          markdown_text: sent,
          ...recipient,
        });
        const messageId = messageIdOf(channel, postedSchema.parse(answer).ts);
        streams.set(messageId, { sent });
        return messageId;
      } catch (error) {
        if (isRefusal(error)) refusedAt.set(channel, Date.now());
        else if (!(error instanceof NoSlotError)) throw error;
      }
    },

    async edit(messageId: string, message: Outgoing): Promise<void> {
      const stream = streams.get(messageId);
      if (stream && (await extend(messageId, stream, message))) return;
      // The reader asked for the text to stand still. The finished reply comes all the same, with its buttons.
      if (stream?.isStoppedByUser && message.preview) return;
      if (streams.has(messageId)) await stop(messageId, message);
      const isWritten = await writer
        .update(messageId, message)
        .then(() => true, allowing('streaming_state_conflict'));
      if (isWritten) return;
      // Another process began the stream, or the answer to its start was lost.
      await stop(messageId, message);
      await writer.update(messageId, message);
    },

    /** Ends the message's stream, if this process has one open. */
    async end(messageId: string): Promise<void> {
      if (streams.has(messageId)) await stop(messageId, {});
    },
  };
}
