import { findButton } from './blocks.ts';
import { encode } from './interactions.ts';
import { publish, revise, unpublish, viewOf } from './messages.ts';
import type { Upload, World } from './world.ts';

type MessageRef = { id: string };

interface SendOptions {
  files?: Upload[];
  /** Starts the text with a mention of the bot. */
  mention?: boolean;
  /** An audio clip. `true` marks `files` as clips. */
  voice?: boolean | Upload;
  /** The text is in Slack's own markup already. */
  raw?: boolean;
  /** From a thread, "Also send to the channel". */
  broadcast?: boolean;
  /** An earlier time. Send such messages oldest first. */
  at?: number;
}

const EMOJI = { '✅': 'white_check_mark', '✔️': 'heavy_check_mark', '👍': '+1' };

/** The top level of a DM or channel, or the replies in one thread, as one person sees and uses it. */
export function openChat(world: World, interactor, channel, user, threadTs?: string) {
  const idOf = (ts: string) => `${channel.id}:${ts}`;
  const readable = () => channel.messages.filter(({ onlyFor }) => !onlyFor || onlyFor === user);
  const visible = () => readable().filter((message) => message.threadTs === threadTs);
  const shared = channel.type !== 'im';

  function find({ id }: MessageRef) {
    const message = readable().find(({ ts }) => idOf(ts) === id);
    if (!message) throw new Error(`${user.name} sees no message ${id} here`);
    return message;
  }

  const chat = {
    id: (threadTs ? idOf(threadTs) : channel.id) as string,
    /** What the adapter calls this place. */
    place: threadTs
      ? { id: idOf(threadTs), kind: 'thread' as const, parentId: channel.id as string, shared }
      : { id: channel.id as string, kind: 'channel' as const, shared },
    /** The message that a thread grew from. */
    root: () => viewOf(world, find({ id: idOf(threadTs) })),
    /** A thread goes by the text of its root. */
    name: (): string => (threadTs ? chat.root().text : channel.name),
    /** The line under a thread that says what the bot is doing. */
    status: (): string => find({ id: idOf(threadTs) }).status ?? '',
    as: (other) => openChat(world, interactor, channel, other, threadTs),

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
    /** The threads that have replies, oldest first. */
    threads: () =>
      visible()
        .filter(({ ts }) => readable().some((reply) => reply.threadTs === ts))
        .map(({ ts }) => openChat(world, interactor, channel, user, ts)),
    /** The thread under a message, whether or not it has replies yet. */
    threadOf: (message: MessageRef) => openChat(world, interactor, channel, user, find(message).ts),

    send(text: string, { files = [], mention, voice, raw, broadcast, at }: SendOptions = {}) {
      const uploads = [
        ...files.map((file) => world.addFile(file, { isVoice: voice === true })),
        ...(typeof voice === 'object' ? [world.addFile(voice, { isVoice: true })] : []),
      ];
      const message = publish(world, channel, user, {
        text: `${mention ? `<@${world.bot.id}> ` : ''}${raw ? text : encode(text)}`.trim(),
        files: uploads,
        threadTs,
        at,
        ...(uploads.length > 0 && { subtype: 'file_share' }),
        ...(broadcast && { subtype: 'thread_broadcast' }),
      });
      return viewOf(world, message);
    },

    /** A message that no person wrote: a notice that someone joined, or another app's. */
    sendAutomatic(kind: 'notice' | 'webhook', text: string) {
      const marks = kind === 'notice' ? { subtype: 'channel_join' } : { botId: world.nextId('B') };
      publish(world, channel, user, { text, threadTs, ...marks });
    },

    /** The options' values, in order, are the rest of the line. */
    command(name: string, options: Record<string, string> | string = {}) {
      if (threadTs) throw new Error(`/${name} is not supported in threads`);
      const values = typeof options === 'string' ? [options] : Object.values(options);
      if (values.some((value) => typeof value !== 'string'))
        throw new Error('A slash command takes no files');
      return interactor.command(channel, user, name, values.join(' '));
    },

    /** Clicks on the given message, or the newest with such a button. A form comes back as `form`. */
    click(label: string | RegExp, on?: MessageRef) {
      const message = (on ? [find(on)] : visible()).findLast(({ blocks }) => findButton(blocks, label));
      if (message) return interactor.click(message, user, findButton(message.blocks, label));
      throw new Error(`No button "${label}" among: ${chat.messages().flatMap((shown) => shown.buttons)}`);
    },

    /** Takes a character, or a name such as `+1::skin-tone-3`. */
    react(message: MessageRef, emoji = '✅') {
      const { ts, author, onlyFor } = find(message);
      if (onlyFor) throw new Error('An ephemeral message takes no reactions');
      world.dispatch('reaction_added', {
        type: 'reaction_added',
        user: user.id,
        reaction: EMOJI[emoji] ?? emoji,
        item_user: author.id,
        item: { type: 'message', channel: channel.id, ts },
        event_ts: world.nextTs(),
      });
    },

    edit(message: MessageRef, text: string) {
      if (find(message).author !== user) throw new Error('Only its author can edit a message');
      revise(world, find(message), { text: encode(text), edited: { user: user.id, ts: world.nextTs() } });
    },
    /** Slack adds a link's preview, which it reports as a change of the message. */
    unfurl: (message: MessageRef) => revise(world, find(message), {}),
    deleteMessage: (message: MessageRef) => unpublish(world, find(message)),
    /** Presses the stop button of a message that is streaming. */
    stopStream(message: MessageRef) {
      find(message).stream.state = 'stopped-by-user';
    },

    /** Archives the channel. */
    archive() {
      channel.isArchived = true;
    },
    removeBot() {
      channel.hasBot = false;
    },
    /** Deletes the channel. */
    destroy: () => void world.channels.delete(channel.id),
  };
  return chat;
}
