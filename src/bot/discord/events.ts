import {
  GatewayDispatchEvents as Dispatch,
  type GatewayDispatchPayload,
  LimitedCollection,
  Routes,
} from 'discord.js';
import { messageOf } from '../../core/errors.ts';
import type { Incoming, Place } from '../platform.ts';
import { type CatchUp, startCatchUp } from './catch-up.ts';
import type { Context } from './context.ts';
import { takeInteraction } from './interactions.ts';
import {
  interactionSchema,
  isFromPerson,
  type Message,
  messageSchema,
  type Reaction,
  reactionSchema,
  userSchema,
} from './payloads.ts';
import { toMessageEvent, toPlace, toSender, withoutMention } from './translate.ts';

const REMEMBERED = { maxSize: 1000 };

/**
 * Turns the gateway's raw packets into events for the intake.
 * discord.js's own events would not do: it drops reactions in DMs that it has not cached.
 */
export function createPacketHandler(context: Context): (packet: GatewayDispatchPayload) => void {
  const { rest, lanes, intake, log, botId } = context;
  const waitingMessages = new Set<string>();
  const seenInteractions = new LimitedCollection<string, true>(REMEMBERED);
  /** A reaction has no id. It keeps the key of its first packet until it is taken back. */
  const reactionKeys = new LimitedCollection<string, string>(REMEMBERED);
  let catchUp: CatchUp | undefined;
  let sessionId = '';

  /** Takes its turn in the lane at once, and runs after what the place has missed. */
  function inOrder(placeId: string, work: () => Promise<void>): Promise<void> {
    const missed = catchUp;
    return lanes.add(placeId, async () => {
      await missed?.finish(placeId);
      await work();
    });
  }

  function handOver(placeId: string, translate: () => Promise<Incoming>): Promise<void> {
    return inOrder(placeId, async () => {
      const event = await translate();
      await lanes.persist('store a message', () => intake.receive(event));
    });
  }

  function amend(placeId: string, messageId: string, text: string | null): Promise<void> {
    return inOrder(placeId, () => lanes.persist('store an edit', () => intake.amend({ messageId, text })));
  }

  /** An update also comes when a link unfurls. Without the Message Content intent, its text may be withheld. */
  async function takeEdit(message: Message): Promise<void> {
    if (!isFromPerson(message) || !message.edited_timestamp || !message.content) return;
    const botRoleId = message.guild_id && context.findBotRole(message.guild_id);
    await amend(message.channel_id, message.id, withoutMention(message, { botId, botRoleId }));
  }

  async function findPlace({ channel_id: id, guild_id }: Message | Reaction): Promise<Place> {
    return guild_id ? toPlace(await context.findChannel(id)) : { id, kind: 'direct', shared: false };
  }

  async function takeMessage(message: Message): Promise<void> {
    if (!isFromPerson(message)) return;
    waitingMessages.add(message.id);
    await handOver(message.channel_id, async () => {
      const place = await findPlace(message);
      const botRoleId = message.guild_id && context.findBotRole(message.guild_id);
      return toMessageEvent(message, { rest, place, roles: message.member?.roles, botId, botRoleId });
    });
    waitingMessages.delete(message.id);
  }

  async function takeReaction(reaction: Reaction, sequence: number): Promise<void> {
    const { user_id: userId, message_id: messageId, member, emoji } = reaction;
    if (userId === botId || member?.user?.bot) return;
    const key = reactionKeys.ensure(identify(reaction), () => `reaction:${sessionId}:${sequence}`);
    const findUser = async () =>
      userSchema.parse(await lanes.persist('look up a user', () => rest.get(Routes.user(userId))));
    await handOver(reaction.channel_id, async () => ({
      type: 'reaction',
      key,
      place: await findPlace(reaction),
      sender: toSender(member?.user ?? (await findUser()), member?.roles),
      messageId,
      emoji: emoji.id ? `:${emoji.name}:` : (emoji.name ?? ''),
    }));
  }

  async function take(packet: GatewayDispatchPayload): Promise<void> {
    switch (packet.t) {
      // A resumed session replays what it missed; only a new one begins with this.
      case Dispatch.Ready:
        sessionId = packet.d.session_id;
        reactionKeys.clear();
        catchUp = startCatchUp(context, (messageId) => waitingMessages.has(messageId));
        return;
      case Dispatch.MessageCreate:
        return takeMessage(messageSchema.parse(packet.d));
      case Dispatch.MessageUpdate:
        return takeEdit(messageSchema.parse(packet.d));
      case Dispatch.MessageDelete:
        return amend(packet.d.channel_id, packet.d.id, null);
      case Dispatch.MessageDeleteBulk:
        return void (await Promise.all(packet.d.ids.map((id) => amend(packet.d.channel_id, id, null))));
      case Dispatch.MessageReactionAdd:
        return takeReaction(reactionSchema.parse(packet.d), packet.s);
      case Dispatch.MessageReactionRemove:
        reactionKeys.delete(identify(reactionSchema.parse(packet.d)));
        return;
      case Dispatch.MessageReactionRemoveAll:
      case Dispatch.MessageReactionRemoveEmoji:
        reactionKeys.sweep((_, reaction) => reaction.startsWith(`${packet.d.message_id}:`));
        return;
      case Dispatch.InteractionCreate: {
        const interaction = interactionSchema.parse(packet.d);
        // The intake would ignore a repeat, and removing its placeholder would then delete the first answer.
        if (seenInteractions.has(interaction.id)) return;
        seenInteractions.set(interaction.id, true);
        return takeInteraction(context, interaction, (event) => handOver(event.place.id, async () => event));
      }
    }
  }

  return (packet) => {
    take(packet).catch((error) => {
      log.warn({ packet: packet.t, reason: messageOf(error) }, 'Could not read an event from Discord');
    });
  };
}

function identify({ message_id, user_id, emoji }: Reaction): string {
  return `${message_id}:${user_id}:${emoji.id ?? emoji.name}`;
}
