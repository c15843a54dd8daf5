import {
  contentsFrom,
  publish,
  requirePermission,
  requireUnarchived,
  revise,
  unarchive,
  unpublish,
} from './messages.ts';
import { channelPayload, messagePayload } from './payloads.ts';
import { checkText, demand } from './rules.ts';
import { CHANNEL, FLAGS, isThread, Refusal, type World } from './world.ts';

const NONCE_LIFE_MS = 120_000;
const RENAME_WINDOW_MS = 600_000;
const NOTICE = { memberAdded: 1, renamed: 4, threadCreated: 18 };

export function channelRoutes(world: World) {
  const nonces = new Map();

  function findChannel(id) {
    const channel = world.channels.get(id);
    if (!channel) throw new Refusal(404, 10003, 'Unknown Channel');
    if (!world.allows(channel, 'ViewChannel')) throw new Refusal(403, 50001, 'Missing Access');
    return channel;
  }

  const historyOf = (channel) => channel.messages.filter((message) => !(message.flags & FLAGS.ephemeral));

  function findMessage({ channel, message: id }) {
    const message = historyOf(findChannel(channel)).find((candidate) => candidate.id === id);
    if (!message) throw new Refusal(404, 10008, 'Unknown Message');
    return message;
  }

  function requireSending(channel) {
    if (channel.type === CHANNEL.dm && !world.allows(channel, 'SendMessages')) {
      throw new Refusal(403, 50007, 'Cannot send messages to this user');
    }
    requirePermission(world, channel, isThread(channel) ? 'SendMessagesInThreads' : 'SendMessages');
  }

  function requireRich(channel, { embeds, files }) {
    if (embeds.length > 0) requirePermission(world, channel, 'EmbedLinks');
    if (files.length > 0) requirePermission(world, channel, 'AttachFiles');
  }

  function startThread(parent, type, fields) {
    const types = {
      [CHANNEL.text]: [CHANNEL.publicThread, CHANNEL.privateThread],
      [CHANNEL.announcement]: [CHANNEL.announcementThread],
    };
    if (!types[parent.type]?.includes(type))
      throw new Refusal(400, 50024, 'Cannot execute action on this channel type');
    checkText(fields.name, 'name', 100, true);
    requirePermission(
      world,
      parent,
      type === CHANNEL.privateThread ? 'CreatePrivateThreads' : 'CreatePublicThreads',
    );
    const payload = channelPayload(world, world.addChannel({ type, parent, ...fields }));
    world.dispatch('THREAD_CREATE', { ...payload, newly_created: true });
    return payload;
  }

  return {
    'GET /channels/:channel': ({ params }) => channelPayload(world, findChannel(params.channel)),

    'PATCH /channels/:channel': ({ params, body }) => {
      const thread = findChannel(params.channel);
      if (!isThread(thread)) throw new Refusal(403, 50013, 'Missing Permissions', true);
      if (body.archived === false) unarchive(world, thread);
      requireUnarchived(thread);
      if (body.name !== undefined) {
        checkText(body.name, 'name', 100, true);
        const waitMs = (thread.renames.at(-2) ?? 0) + RENAME_WINDOW_MS - Date.now();
        if (waitMs > 0) throw Object.assign(new Refusal(429, 0, 'You are being rate limited.'), { waitMs });
        thread.renames.push(Date.now());
        thread.name = body.name;
        publish(world, thread, world.bot, { type: NOTICE.renamed, content: body.name });
      }
      return channelPayload(world, thread);
    },

    'GET /channels/:channel/messages': ({ params, query }) => {
      const channel = findChannel(params.channel);
      const limit = Number(query.get('limit') ?? 50);
      const after = query.get('after');
      demand(limit >= 1 && limit <= 100, 'limit is out of range');
      demand(after === null || /^\d+$/.test(after), 'after is not a snowflake');
      const all = world.allows(channel, 'ReadMessageHistory') ? historyOf(channel) : [];
      const page = after
        ? all.filter(({ id }) => BigInt(id) > BigInt(after)).slice(0, limit)
        : all.slice(-limit);
      return page.reverse().map((message) => messagePayload(world, message));
    },

    'POST /channels/:channel/messages': (request) => {
      const { nonce, enforce_nonce } = request.body;
      const channel = findChannel(request.params.channel);
      requireSending(channel);
      checkText(String(nonce ?? ''), 'nonce', 25);
      const contents = contentsFrom(world, request);
      demand(!(contents.flags & FLAGS.ephemeral), 'only answers to interactions can be ephemeral');
      requireRich(channel, contents);
      // A nonce is the author's, across channels, and outlives its message.
      const earlier = enforce_nonce && nonces.get(nonce);
      if (earlier && Date.now() - earlier.at < NONCE_LIFE_MS) return messagePayload(world, earlier);
      unarchive(world, channel);
      const message = publish(world, channel, world.bot, contents);
      if (nonce !== undefined) nonces.set(nonce, message);
      return messagePayload(world, message);
    },

    'GET /channels/:channel/messages/:message': ({ params }) => messagePayload(world, findMessage(params)),

    'PATCH /channels/:channel/messages/:message': (request) => {
      const message = findMessage(request.params);
      if (message.author !== world.bot)
        throw new Refusal(403, 50005, 'Cannot edit a message authored by another user', true);
      requireUnarchived(message.channel);
      const contents = contentsFrom(world, request, message);
      requireRich(message.channel, contents);
      revise(message, contents);
      return messagePayload(world, message);
    },

    'DELETE /channels/:channel/messages/:message': ({ params }) => {
      const message = findMessage(params);
      if (message.author !== world.bot) throw new Refusal(403, 50013, 'Missing Permissions', true);
      requireUnarchived(message.channel);
      unpublish(world, message);
    },

    'POST /channels/:channel/typing': ({ params }) => requireSending(findChannel(params.channel)),

    'POST /channels/:channel/threads': ({ params, body: { name, type = CHANNEL.privateThread } }) => {
      const parent = findChannel(params.channel);
      const thread = startThread(parent, type, { name });
      if (type !== CHANNEL.privateThread)
        publish(world, parent, world.bot, { type: NOTICE.threadCreated, content: name });
      return thread;
    },

    'POST /channels/:channel/messages/:message/threads': ({ params, body }) => {
      const { id, channel } = findMessage(params);
      if (world.channels.has(id))
        throw new Refusal(400, 160004, 'A thread has already been created for this message');
      const type = channel.type === CHANNEL.announcement ? CHANNEL.announcementThread : CHANNEL.publicThread;
      return startThread(channel, type, { id, name: body.name });
    },

    'PUT /channels/:channel/thread-members/:user': ({ params }) => {
      const thread = findChannel(params.channel);
      const user = world.users.get(params.user);
      if (!user) throw new Refusal(404, 10007, 'Unknown Member');
      requireSending(thread);
      requireUnarchived(thread);
      if (!thread.members.has(user)) publish(world, thread, world.bot, { type: NOTICE.memberAdded });
      thread.members.add(user);
    },

    /** Not a route: lets a test pass the few minutes for which Discord remembers a nonce. */
    forgetNonces: () => nonces.clear(),
  };
}
