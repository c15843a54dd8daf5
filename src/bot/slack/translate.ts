import type { Incoming } from '../platform.ts';
import { respondTo } from './answers.ts';
import { toAttachment } from './attachments.ts';
import type { Context } from './context.ts';
import type { Message, PersonsMessage } from './payloads.ts';
import { messageIdOf, placeOfMessage } from './places.ts';
import { mentionedIn, toMarkdown } from './text.ts';

const MAX_NAMES_LOOKED_UP = 10;

type Written = Pick<Message, 'text'> & Partial<Message>;

/** A forwarded message follows as a quotation. With `lookUp` off, only names that are known already are used. */
export async function textOf({ people, botId }: Context, message: Written, lookUp: boolean): Promise<string> {
  const forwarded =
    message.attachments?.flatMap(({ is_share, text }) => (is_share && text ? text : [])) ?? [];
  const text = [message.text, ...forwarded.map((quoted) => quoted.replace(/^/gm, '&gt; '))].join('\n\n');
  const others = mentionedIn(text).filter((id) => id !== botId);
  const mentioned = await Promise.all(
    others.map((id, index) => (lookUp && index < MAX_NAMES_LOOKED_UP ? people.find(id) : people.known(id))),
  );
  const names = new Map(mentioned.filter(({ id, name }) => name !== id).map(({ id, name }) => [id, name]));
  return toMarkdown(text, { botId, names, blocks: message.blocks });
}

/** What people say among themselves at a channel's top level. It is worth no call to Slack. */
export function isChatter({ botId }: Context, channel: string, message: Message): boolean {
  const { kind, shared } = placeOfMessage(channel, message);
  const isAddressed = mentionedIn(message.text).includes(botId) || message.text.startsWith('!');
  return shared && kind === 'channel' && !isAddressed;
}

/** The same for a `message`, its `app_mention` and its entry in the history. */
export async function toMessageEvent(
  context: Context,
  channel: string,
  message: PersonsMessage,
): Promise<Incoming> {
  const { api, people, botId } = context;
  const { ts, user: userId } = message;
  const messageId = messageIdOf(channel, ts);
  const place = placeOfMessage(channel, message);
  const lookUp = !isChatter(context, channel, message);
  const [sender, text] = await Promise.all([
    lookUp ? people.find(userId) : people.known(userId),
    textOf(context, message, lookUp),
  ]);
  return {
    type: 'message',
    key: `message:${messageId}`,
    cursor: ts,
    place,
    sender,
    respond: respondTo(context, { userId, place }),
    messageId,
    text,
    attachments: message.files.map((file) => toAttachment(api, file)),
    mentionsBot: mentionedIn(message.text).includes(botId),
  };
}
