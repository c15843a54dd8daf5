import { CHANNEL, FLAGS, isThread, type World } from './world.ts';

// The world as the API spells it.

const JOINED = '2026-01-01T00:00:00.000Z';

export function userPayload({ id, name, bot }) {
  const username = name.toLowerCase();
  return {
    id,
    username,
    global_name: bot ? null : name,
    discriminator: '0',
    avatar: null,
    ...(bot && { bot }),
  };
}

export function memberPayload(user) {
  return {
    user: userPayload(user),
    roles: user.roles,
    joined_at: JOINED,
    flags: 0,
    deaf: false,
    mute: false,
  };
}

export const guildOf = (world: World, channel) =>
  channel.type === CHANNEL.dm ? {} : { guild_id: world.guildId };

export function channelPayload(world: World, channel) {
  const { id, type, name, parent, archived = false, locked = false } = channel;
  if (type === CHANNEL.dm) return { id, type, recipients: [userPayload(channel.recipient)] };
  const common = { id, type, name, guild_id: world.guildId, parent_id: parent?.id ?? null, flags: 0 };
  if (!isThread(channel)) return { ...common, position: 0, permission_overwrites: [] };
  const thread_metadata = { archived, locked, auto_archive_duration: 10_080, archive_timestamp: JOINED };
  return { ...common, owner_id: world.bot.id, thread_metadata };
}

export function guildPayload(world: World) {
  const channels = [...world.channels.values()].filter((channel) => channel.type !== CHANNEL.dm);
  const payloads = (list) => list.map((channel) => channelPayload(world, channel));
  const role = { permissions: '0', position: 0, color: 0, colors: { primary_color: 0 }, flags: 0 };
  return {
    id: world.guildId,
    name: 'Reading group',
    owner_id: world.owner.id,
    joined_at: JOINED,
    unavailable: false,
    roles: [
      { ...role, id: world.guildId, name: '@everyone' },
      { ...role, id: world.botRoleId, name: world.bot.name, managed: true, tags: { bot_id: world.bot.id } },
    ],
    members: [memberPayload(world.bot)],
    channels: payloads(channels.filter((channel) => !isThread(channel))),
    threads: payloads(channels.filter((channel) => isThread(channel) && !channel.archived)),
    emojis: [],
    stickers: [],
  };
}

export function filePayload(world: World, { id, name, size }) {
  const expiry = Math.floor(Date.now() / 1000 + 86_400).toString(16);
  const url = `${world.url}/attachments/${id}/${encodeURIComponent(name)}?ex=${expiry}&hm=${world.signature}`;
  return { id, filename: name, size, url, proxy_url: url };
}

/** As REST gives it: without the server and the author's roles. */
export function messagePayload(world: World, message, readsContent = world.options.messageContent) {
  const { id, type, channel, author, flags, replyTo, forwarded, interaction, webhookId } = message;
  const mentions = [...world.users.values()].filter((user) =>
    new RegExp(`<@!?${user.id}>`).test(message.content),
  );
  const readable = readsContent || channel.type === CHANNEL.dm || [author, ...mentions].includes(world.bot);
  const contentsOf = ({ content, files }) => ({
    content: readable ? content : '',
    attachments: readable ? files.map((file) => filePayload(world, file)) : [],
  });
  return {
    id,
    type,
    flags,
    channel_id: channel.id,
    author: userPayload(author),
    ...contentsOf(message),
    embeds: flags & FLAGS.suppressEmbeds ? [] : message.embeds,
    components: message.components,
    mentions: mentions.map(userPayload),
    mention_roles: [],
    mention_everyone: false,
    timestamp: new Date(message.at).toISOString(),
    edited_timestamp: message.editedAt ? new Date(message.editedAt).toISOString() : null,
    pinned: false,
    tts: false,
    ...(webhookId && { webhook_id: webhookId }),
    ...(replyTo && { message_reference: { type: 0, message_id: replyTo, channel_id: channel.id } }),
    ...(forwarded && {
      message_reference: { type: 1, message_id: forwarded.id, channel_id: forwarded.channel.id },
      message_snapshots: [{ message: { type: 0, ...contentsOf(forwarded), embeds: [], mentions: [] } }],
    }),
    ...(interaction && {
      webhook_id: world.applicationId,
      application_id: world.applicationId,
      interaction_metadata: {
        id: interaction.id,
        type: interaction.type,
        user: userPayload(interaction.user),
        authorizing_integration_owners: {},
      },
    }),
  };
}

export function liveMessagePayload(world: World, message, readsContent: boolean) {
  const { user: _, ...member } = memberPayload(message.author);
  const inServer = message.channel.type === CHANNEL.dm ? {} : { guild_id: world.guildId, member };
  return { ...messagePayload(world, message, readsContent), channel_type: message.channel.type, ...inServer };
}

export function interactionPayload(world: World, { id, type, token, channel, user, data, message }) {
  const who =
    channel.type === CHANNEL.dm
      ? { user: userPayload(user) }
      : { member: { ...memberPayload(user), permissions: '0' } };
  return {
    id,
    type,
    token,
    data,
    version: 1,
    application_id: world.applicationId,
    channel_id: channel.id,
    channel: channelPayload(world, channel),
    ...guildOf(world, channel),
    ...who,
    ...(message && { message: messagePayload(world, message) }),
    context: channel.type === CHANNEL.dm ? 1 : 0,
    app_permissions: '0',
    locale: 'en-US',
    entitlements: [],
    authorizing_integration_owners: {},
    attachment_size_limit: 10 * 2 ** 20,
  };
}
