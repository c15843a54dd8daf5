import { z } from 'zod';
import type { Place } from '../platform.ts';
import type { Api } from './api.ts';
import { type Message, messageSchema } from './payloads.ts';
import { compareTs, splitMessageId } from './places.ts';

const PAGE_SIZE = 200;

const pageSchema = z.object({
  messages: z.array(messageSchema),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

export const historyMethod = ({ kind }: Place) =>
  kind === 'thread' ? 'conversations.replies' : 'conversations.history';

async function readPage(api: Api, place: Place, args: object) {
  const { channel, ts } = splitMessageId(place.id);
  const all = { channel, ts: ts || undefined, include_all_metadata: true, ...args };
  return pageSchema.parse(await api.call(historyMethod(place), all));
}

/** What stands in the place itself after `oldest`, oldest first: no root in a thread, no reply in a channel. */
export async function readAfter(api: Api, place: Place, oldest: string): Promise<Message[]> {
  const messages: Message[] = [];
  let cursor: string | undefined;
  do {
    const page = await readPage(api, place, { oldest, cursor, limit: PAGE_SIZE });
    messages.push(...page.messages);
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  const isReply = ({ ts, thread_ts = ts }: Message) => thread_ts !== ts;
  return messages
    .filter((message) => isReply(message) === (place.kind === 'thread'))
    .sort((a, b) => compareTs(a.ts, b.ts));
}

export async function readRoot(api: Api, thread: Place): Promise<Message | undefined> {
  return (await readPage(api, thread, { limit: 1 })).messages[0];
}
