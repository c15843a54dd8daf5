import {
  ChannelType,
  RESTJSONErrorCodes as Code,
  channelMention,
  type REST,
  Routes,
  ThreadAutoArchiveDuration,
} from 'discord.js';
import { oneLine, shorten } from '../../core/text.ts';
import { SurfaceError, type Threads } from '../platform.ts';
import { hasCode, insist, isRefusal } from './api.ts';
import { asSurfaceCall } from './failures.ts';
import { LIMITS } from './limits.ts';
import { channelSchema, identifiedSchema } from './payloads.ts';

export function createThreads(rest: REST): Threads {
  return {
    showInChannel: false,
    open: (channel, { name, senderId, fromMessageId }) =>
      asSurfaceCall(async () => {
        const id = await needing('View Channel and Create Private Threads (or Create Public Threads)', () =>
          startThread(rest, channel.id, threadName(name), fromMessageId),
        );
        const addSender = () => insist(() => rest.put(Routes.threadMembers(id, senderId)));
        await needing('Send Messages in Threads', () => reopening(rest, id, addSender));
        return { id, kind: 'thread', shared: true, parentId: channel.id };
      }),
    rename: (thread, name) =>
      asSurfaceCall(async () => {
        const body = { name: threadName(name) };
        await reopening(rest, thread.id, () => rest.patch(Routes.channel(thread.id), { body }));
      }),
    mention: (thread) => channelMention(thread.id),
  };
}

/** Makes a call that an archived thread refuses, reopening the thread if it has to. */
export async function reopening(rest: REST, placeId: string, call: () => Promise<unknown>): Promise<void> {
  try {
    await call();
  } catch (error) {
    if (!hasCode(error, Code.InvalidActionOnArchivedThread)) throw error;
    await rest.patch(Routes.channel(placeId), { body: { archived: false } }).catch((failure) => {
      throw isRefusal(failure) ? error : failure;
    });
    await call();
  }
}

async function startThread(rest: REST, channelId: string, name: string, fromMessageId?: string) {
  const create = async (options: object, messageId?: string) => {
    const body = { name, auto_archive_duration: ThreadAutoArchiveDuration.OneWeek, ...options };
    return identifiedSchema.parse(await rest.post(Routes.threads(channelId, messageId), { body })).id;
  };
  const { type } = channelSchema.parse(await insist(() => rest.get(Routes.channel(channelId))));
  if (type !== ChannelType.GuildText && type !== ChannelType.GuildAnnouncement) {
    throw new SurfaceError('refused', 'This channel has no threads. Use a text channel, or send me a DM.');
  }
  if (type === ChannelType.GuildText) {
    try {
      return await create({ type: ChannelType.PrivateThread, invitable: false });
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  if (fromMessageId) {
    try {
      return await create({}, fromMessageId);
    } catch (error) {
      // A thread shares the id of the message that it grew from.
      if (hasCode(error, Code.ThreadAlreadyCreatedForMessage)) return fromMessageId;
      if (!hasCode(error, Code.UnknownMessage)) throw error;
    }
  }
  return create({
    type: type === ChannelType.GuildText ? ChannelType.PublicThread : ChannelType.AnnouncementThread,
  });
}

async function needing<Result>(permissions: string, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (!hasCode(error, Code.MissingAccess, Code.MissingPermissions)) throw error;
    const advice = `Ask an admin to allow me ${permissions} in this channel, or send me a DM.`;
    throw new SurfaceError('refused', `I can’t open a thread here. ${advice}`);
  }
}

function threadName(name: string): string {
  const line = oneLine(name) || 'Untitled';
  if (line.length <= LIMITS.threadName) return line;
  const end = new Intl.Segmenter().segment(line).containing(LIMITS.threadName - 1)?.index;
  return end ? `${line.slice(0, end).trimEnd()}…` : shorten(line, LIMITS.threadName);
}
