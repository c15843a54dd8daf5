import { publish, revise, unarchive, unpublish, viewOf } from './messages.ts';
import { channelPayload, guildOf, memberPayload } from './payloads.ts';
import { CHANNEL, FLAGS, isThread, type World } from './world.ts';

export interface Upload {
  name: string;
  content?: string | Uint8Array;
  /** The size that Discord reports, if not the content's. */
  size?: number;
}

type MessageRef = { id: string };

interface SendOptions {
  files?: Upload[];
  replyTo?: MessageRef;
  /** Starts the text with a mention of the bot. */
  mention?: boolean;
  forward?: MessageRef;
  /** A voice message, which has no text. */
  voice?: Upload;
  /** An earlier time. Send such messages oldest first. */
  at?: number;
}

const SHOWN_TYPES = [0, 19, 20];

/** A DM, channel or thread, as one person sees and uses it. */
export function openChat(world: World, interactor, channel, user) {
  const isDirect = channel.type === CHANNEL.dm;
  const canEnter = (place) => place.type !== CHANNEL.privateThread || place.members.has(user);
  const visible = () =>
    channel.messages.filter(
      (message) =>
        canEnter(channel) &&
        SHOWN_TYPES.includes(message.type) &&
        (!(message.flags & FLAGS.ephemeral) || message.interaction.user === user),
    );

  function find({ id }: MessageRef, among = visible()) {
    const message = among.find((candidate) => candidate.id === id);
    if (!message) throw new Error(`${user.name} sees no message ${id} here`);
    return message;
  }

  function dispatchReaction(type: string, message: MessageRef, emoji: string) {
    if (channel.archived) throw new Error('Reactions cannot be changed in an archived thread');
    if (find(message).flags & FLAGS.ephemeral) throw new Error('An ephemeral message takes no reactions');
    const member = isDirect || type !== 'MESSAGE_REACTION_ADD' ? {} : { member: memberPayload(user) };
    const where = { channel_id: channel.id, message_id: message.id, ...guildOf(world, channel) };
    world.dispatch(type, {
      ...where,
      ...member,
      user_id: user.id,
      emoji: { id: null, name: emoji },
      burst: false,
      type: 0,
    });
  }

  const chat = {
    id: channel.id as string,
    /** What the adapter calls this place. */
    place: isThread(channel)
      ? { id: channel.id, kind: 'thread' as const, shared: true, parentId: channel.parent.id }
      : { id: channel.id, kind: isDirect ? ('direct' as const) : ('channel' as const), shared: !isDirect },
    name: (): string => channel.name,
    isPrivate: channel.type === CHANNEL.privateThread,
    isArchived: () => Boolean(channel.archived),
    as: (other) => openChat(world, interactor, channel, other),

    messages: () => visible().map((message) => viewOf(world, message)),
    botMessages: () => chat.messages().filter((message) => message.fromBot),
    /** The bot's newest message. */
    last: () => chat.botMessages().at(-1),
    /** All that the bot shows here. */
    text: (): string =>
      chat
        .botMessages()
        .map((message) => message.text)
        .join('\n'),
    /** The threads of this channel that the person can see, oldest first. */
    threads: () =>
      [...world.channels.values()]
        .filter((thread) => thread.parent === channel && canEnter(thread))
        .map((thread) => openChat(world, interactor, thread, user)),

    /** As in Discord's app, more than 2,000 characters go as message.txt. */
    send(text: string, { files = [], replyTo, mention, forward, voice, at }: SendOptions = {}) {
      if (!canEnter(channel)) throw new Error(`${user.name} is not in this private thread`);
      unarchive(world, channel);
      const pasted = [...text].length > 2000;
      const everywhere = () => [...world.channels.values()].flatMap((other) => other.messages);
      const message = publish(world, channel, user, {
        content: `${mention ? `<@${world.bot.id}> ` : ''}${pasted ? '' : text}`.trim(),
        files: [...files, ...(pasted ? [{ name: 'message.txt', content: text }] : [])].map(world.addFile),
        ...(voice && { files: [world.addFile(voice)], flags: FLAGS.voice }),
        ...(replyTo && { type: 19, replyTo: find(replyTo).id }),
        ...(forward && { forwarded: find(forward, everywhere()) }),
        ...(at && { at }),
      });
      return viewOf(world, message);
    },

    /** A message that no person wrote: a notice such as a pin, or a webhook's. */
    sendAutomatic(kind: 'notice' | 'webhook', content: string) {
      publish(world, channel, user, {
        content,
        ...(kind === 'notice' ? { type: 6 } : { webhookId: world.nextId() }),
      });
    },

    command: (name: string, options: Record<string, string | Upload> = {}) =>
      interactor.command(channel, user, name, options),

    /** Clicks on the given message, or the newest with such a button. A form comes back as `form`. */
    click(label: string | RegExp, on?: MessageRef) {
      const matches = (button) =>
        typeof label === 'string' ? button.label === label : label.test(button.label);
      const buttonOf = (message) => message.components.flatMap((row) => row.components).find(matches);
      const message = (on ? [find(on)] : visible()).findLast(buttonOf);
      if (message) return interactor.click(message, user, buttonOf(message));
      throw new Error(
        `No button "${label}" among: ${chat
          .messages()
          .flatMap((shown) => shown.buttons)
          .join(', ')}`,
      );
    },

    react: (message: MessageRef, emoji = '✅') => dispatchReaction('MESSAGE_REACTION_ADD', message, emoji),
    unreact: (message: MessageRef, emoji = '✅') =>
      dispatchReaction('MESSAGE_REACTION_REMOVE', message, emoji),
    edit(message: MessageRef, content: string) {
      revise(find(message), { content, editedAt: Date.now() });
      world.dispatch('MESSAGE_UPDATE', find(message));
    },
    deleteMessage: (message: MessageRef) => unpublish(world, find(message)),

    archive({ locked = false } = {}) {
      if (!isThread(channel)) throw new Error('Only a thread can be archived');
      Object.assign(channel, { archived: true, locked });
      world.dispatch('THREAD_UPDATE', channelPayload(world, channel));
    },

    /** Takes permissions from the bot, named as in discord.js. In a DM, `SendMessages` blocks the bot. */
    deny(...permissions: string[]) {
      for (const permission of permissions) (channel.parent ?? channel).deny.add(permission);
    },

    /** Deletes the channel or thread. */
    destroy() {
      world.channels.delete(channel.id);
      world.dispatch(isThread(channel) ? 'THREAD_DELETE' : 'CHANNEL_DELETE', channelPayload(world, channel));
    },
  };
  return chat;
}
