import type { Context } from './context.ts';
import { publishHome } from './home.ts';
import type { Inbox } from './inbox.ts';
import { eventSchema, isFromPerson, type Message, type MessageEvent, type Reaction } from './payloads.ts';
import { messageIdOf, placeAt, placeOfMessage } from './places.ts';
import { emojiOf } from './text.ts';
import { isChatter, textOf, toMessageEvent } from './translate.ts';

/** Turns an event of the Events API into one for the intake. */
export function takeEvent(context: Context, inbox: Inbox, payload: unknown): Promise<void> | undefined {
  const event = eventSchema.parse(payload);
  if (event.type === 'reaction_added') return takeReaction(context, inbox, event);
  if (event.type === 'app_home_opened')
    return event.tab === 'home' ? publishHome(context, event.user) : undefined;
  if (event.subtype === 'message_changed' || event.subtype === 'message_deleted')
    return takeChange(context, inbox, event);
  // Editing a message announces its mention again.
  if (!isFromPerson(event) || event.edited) return;
  const { channel, ts } = event;
  const work = async () => inbox.store(await toMessageEvent(context, channel, event));
  return inbox.inTurn(placeOfMessage(channel, event), work, messageIdOf(channel, ts));
}

function takeChange(context: Context, inbox: Inbox, event: MessageEvent): Promise<void> | undefined {
  const { lanes, intake } = context;
  const { channel, message, previous_message: previous, deleted_ts } = event;

  const amend = (target: Pick<Message, 'ts' | 'thread_ts'>, read: () => Promise<string | null>) =>
    inbox.inTurn(placeOfMessage(channel, target), async () => {
      const amendment = { messageId: messageIdOf(channel, target.ts), text: await read() };
      await lanes.persist('store a change', () => intake.amend(amendment));
    });

  if (previous && !isFromPerson(previous)) return;
  if (deleted_ts) return amend({ ts: deleted_ts, thread_ts: previous?.thread_ts }, async () => null);
  if (message?.subtype === 'tombstone') return amend(message, async () => null);
  // A link's preview and a first reply are reported as changes too.
  if (!message?.edited || !isFromPerson(message) || message.text === previous?.text) return;
  return amend(message, () => textOf(context, message, !isChatter(context, channel, message)));
}

function takeReaction({ people, botId }: Context, inbox: Inbox, event: Reaction): Promise<void> | undefined {
  const { user, reaction, item, event_ts } = event;
  if (user === botId || !item.channel || !item.ts) return;
  const place = placeAt(item.channel);
  const messageId = messageIdOf(item.channel, item.ts);
  const emoji = emojiOf(reaction);
  const key = `reaction:${messageId}:${user}:${event_ts}`;
  return inbox.inTurn(place, async () => {
    const sender = emoji.startsWith(':') ? people.known(user) : await people.find(user);
    await inbox.store({ type: 'reaction', key, place, sender, messageId, emoji });
  });
}
