import {
  ChannelType,
  RESTJSONErrorCodes as Code,
  MessageFlags,
  MessageType,
  type REST,
  Routes,
} from 'discord.js';
import type { Incoming, Place, Sender } from '../platform.ts';
import { hasCode, insist } from './api.ts';
import { toAttachment } from './attachments.ts';
import { type Channel, filesOf, type Message, messageSchema, type User } from './payloads.ts';

const THREAD_TYPES = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];

export function toPlace({ id, type, parent_id }: Channel): Place {
  if (THREAD_TYPES.includes(type)) return { id, kind: 'thread', shared: true, parentId: parent_id };
  const shared = type !== ChannelType.DM;
  return { id, kind: shared ? 'channel' : 'direct', shared };
}

export function toSender(user: User, roles: string[] = []): Sender {
  return { id: user.id, name: user.global_name ?? user.username, roles };
}

interface Setting {
  rest: REST;
  place: Place;
  roles?: string[];
  botId: string;
  /** Discord gives the bot a role of the same name, which people pick by mistake when they mention it. */
  botRoleId?: string;
}

export function withoutMention(
  { content }: Message,
  { botId, botRoleId }: Pick<Setting, 'botId' | 'botRoleId'>,
): string {
  return content.replace(new RegExp(`<@(?:!?${botId}${botRoleId ? `|&${botRoleId}` : ''})> ?`, 'g'), '');
}

export function toMessageEvent(
  message: Message,
  { rest, place, roles, botId, botRoleId }: Setting,
): Incoming {
  const own = withoutMention(message, { botId, botRoleId });
  const isVoice = Boolean(message.flags & MessageFlags.IsVoiceMessage);
  const forwarded = message.message_snapshots.map((copy) => copy.message.content);

  async function refetchFiles() {
    try {
      const fresh = await insist(() => rest.get(Routes.channelMessage(place.id, message.id)));
      return filesOf(messageSchema.parse(fresh));
    } catch (error) {
      if (hasCode(error, Code.UnknownMessage, Code.UnknownChannel)) return [];
      throw error;
    }
  }

  return {
    type: 'message',
    key: `message:${message.id}`,
    cursor: message.id,
    place,
    sender: toSender(message.author, roles),
    messageId: message.id,
    text: [own, ...forwarded].join('\n\n').trim(),
    attachments: filesOf(message).map((file) => ({ ...toAttachment(file, refetchFiles), isVoice })),
    replyToId: message.type === MessageType.Reply ? message.message_reference?.message_id : undefined,
    mentionsBot: own !== message.content || message.mentions.some(({ id }) => id === botId),
  };
}
