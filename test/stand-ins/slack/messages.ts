import { buttonsOf, checkBlocks, liveMentions, readBlocks, readMrkdwn } from './blocks.ts';
import { demand, type World } from './world.ts';

const SUBSCRIPTIONS = {
  im: 'message.im',
  mpim: 'message.mpim',
  channel: 'message.channels',
  group: 'message.groups',
};

export const repliesTo = (channel, ts: string) =>
  channel.messages.filter((message) => message.threadTs === ts && !message.onlyFor);

const textOf = ({ blocks, text }): string => (blocks.length > 0 ? readBlocks(blocks) : readMrkdwn(text));

function filePayload(world: World, { id, name, size, url, isVoice }) {
  const address = url ?? `${world.url}/files-pri/${id}/${encodeURIComponent(name)}`;
  return {
    id,
    name,
    size,
    mode: url ? 'external' : 'hosted',
    url_private: address,
    ...(!url && { url_private_download: address }),
    ...(isVoice && { subtype: 'slack_audio', media_display_type: 'audio' }),
  };
}

export function payloadOf(world: World, message, withMetadata = false) {
  const { channel, ts, threadTs, author, text, blocks, files, subtype, edited, metadata } = message;
  const replies = repliesTo(channel, ts);
  return {
    type: 'message',
    ts,
    user: author.id,
    text,
    subtype,
    edited,
    thread_ts: threadTs,
    ...(author === world.bot && { bot_id: world.botId, app_id: world.appId }),
    ...(message.botId && { bot_id: message.botId }),
    ...(blocks.length > 0 && { blocks }),
    ...(files.length > 0 && { files: files.map((file) => filePayload(world, file)) }),
    ...(replies.length > 0 && {
      thread_ts: ts,
      reply_count: replies.length,
      latest_reply: replies.at(-1).ts,
    }),
    ...(metadata && { metadata: withMetadata ? metadata : { event_type: metadata.event_type } }),
  };
}

function announce(world: World, channel, event) {
  if (!channel.hasBot) return;
  const where = { channel: channel.id, channel_type: channel.type, event_ts: event.ts };
  world.dispatch(SUBSCRIPTIONS[channel.type], { type: 'message', ...event, ...where });
}

function announceMention(world: World, message) {
  const { channel, text, ts } = message;
  if (channel.type === 'im' || !channel.hasBot || !text.includes(`<@${world.bot.id}>`)) return;
  const event = { ...payloadOf(world, message), subtype: undefined, channel: channel.id, event_ts: ts };
  world.dispatch('app_mention', { ...event, type: 'app_mention' });
}

export function publish(world: World, channel, author, { at = undefined, ...fields }) {
  const message = {
    channel,
    author,
    ts: world.nextTs(at),
    text: '',
    blocks: [],
    files: [],
    history: [],
    ...fields,
  };
  channel.messages.push(message);
  message.history.push({ at: Date.now(), text: textOf(message) });
  if ('onlyFor' in message) return message;
  announceMention(world, message);
  announce(world, channel, payloadOf(world, message));
  return message;
}

export function revise(world: World, message, changes) {
  const previous_message = payloadOf(world, message);
  Object.assign(message, changes);
  message.history.push({ at: Date.now(), text: textOf(message) });
  if (message.onlyFor) return;
  const change = { subtype: 'message_changed', hidden: true, ts: world.nextTs(), previous_message };
  announce(world, message.channel, { ...change, message: payloadOf(world, message) });
  // Slack announces a mention again when its message is edited.
  if (changes.edited) announceMention(world, message);
}

/** A root with replies stays, as a tombstone. */
export function unpublish(world: World, message) {
  const { channel, ts } = message;
  if (repliesTo(channel, ts).length > 0) {
    const author = { id: 'USLACKBOT', name: 'Slackbot' };
    const text = 'This message was deleted.';
    return revise(world, message, { subtype: 'tombstone', author, text, blocks: [], files: [] });
  }
  const previous_message = payloadOf(world, message);
  channel.messages.splice(channel.messages.indexOf(message), 1);
  const event = { subtype: 'message_deleted', hidden: true, ts: world.nextTs(), deleted_ts: ts };
  announce(world, channel, { ...event, previous_message });
}

/** The checked text and blocks of a message of the bot's. */
export function checked(world: World, { text = '', blocks = [] }, longestText = 40_000) {
  demand(text || blocks.length > 0, 'no_text', 'the message is empty');
  demand(text.length <= longestText, 'msg_too_long', `text takes ${longestText} characters`);
  checkBlocks(world, blocks, 'message');
  const mentions = liveMentions({ text, blocks });
  if (mentions.length > 0) world.violations.push(`A message pinged ${mentions.join(', ')}`);
  return { text, blocks };
}

/** A message as a person sees it now. */
export function viewOf(world: World, message) {
  const { blocks } = message;
  const pictures = blocks.flatMap((block) => world.files.get(block.slack_file?.id) ?? []);
  return {
    id: `${message.channel.id}:${message.ts}`,
    author: message.author.name as string,
    fromBot: message.author === world.bot,
    text: textOf(message),
    blocks,
    /** The labels. */
    buttons: buttonsOf(blocks).map((button) => button.text.text) as string[],
    /** Attached files, then the pictures in its blocks. */
    files: [...message.files, ...pictures].map(({ name, bytes }) => ({
      name,
      bytes,
      text: bytes.toString(),
    })),
    ephemeral: Boolean(message.onlyFor),
    streaming: message.stream?.state === 'open',
    unfurls: Boolean(message.mayUnfurl) && /https?:\/\//.test(message.text + JSON.stringify(blocks)),
    /** The text as first posted, and after each edit. */
    history: [...message.history] as { at: number; text: string }[],
  };
}
