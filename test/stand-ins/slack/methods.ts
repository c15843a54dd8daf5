import { randomUUID } from 'node:crypto';
import { checkBlocks, checkText } from './blocks.ts';
import { chatMethods } from './chat-methods.ts';
import { payloadOf, repliesTo } from './messages.ts';
import { demand, HISTORY_SCOPES, Refusal, type World } from './world.ts';

export const DEADLINE_MS = 3000;

/** The scope that each method needs, and how many calls of it a workspace may make in a minute. */
export const RULES: Record<string, [scope: string | null, perMinute: number]> = {
  'apps.connections.open': [null, 100],
  'assistant.threads.setStatus': ['chat:write', 600],
  'auth.test': [null, 300],
  'chat.postMessage': ['chat:write', 300],
  'chat.postEphemeral': ['chat:write', 100],
  'chat.update': ['chat:write', 50],
  'chat.delete': ['chat:write', 50],
  'chat.startStream': ['chat:write', 20],
  'chat.appendStream': ['chat:write', 100],
  'chat.stopStream': ['chat:write', 20],
  'conversations.open': ['im:write', 50],
  'conversations.history': [null, 50],
  'conversations.replies': [null, 50],
  'files.getUploadURLExternal': ['files:write', 100],
  'files.completeUploadExternal': ['files:write', 100],
  'users.info': ['users:read', 100],
  'views.open': [null, 100],
  'views.publish': [null, 100],
};

export function createMethods(world: World, tickets: Set<string>) {
  function readable(id: string) {
    const channel = world.channelFor(id);
    world.requireScope(HISTORY_SCOPES[channel.type]);
    return channel;
  }

  function page(messages, args, root = undefined) {
    const after = ({ ts }) => !args.oldest || Number(ts) > Number(args.oldest);
    const start = Number(args.cursor ?? 0);
    const end = start + Math.min(Number(args.limit ?? 100), world.options.pageSize);
    const matching = messages.filter(after);
    const shown = [root ?? [], matching.slice(start, end)].flat();
    return {
      messages: shown.map((message) => payloadOf(world, message, args.include_all_metadata === 'true')),
      has_more: end < matching.length,
      response_metadata: { next_cursor: end < matching.length ? String(end) : '' },
    };
  }

  function findUser(id: string) {
    if (!world.users.has(id)) throw new Refusal('user_not_found');
    return world.users.get(id);
  }

  return {
    ...chatMethods(world),

    'auth.test': (_args, token: string) =>
      token === world.appToken
        ? { app_name: world.bot.name, app_id: world.appId }
        : {
            url: 'https://acme.slack.com/',
            team: 'Acme',
            team_id: world.teamId,
            user: world.bot.name,
            user_id: world.bot.id,
            bot_id: world.botId,
          },

    'apps.connections.open'() {
      const ticket = randomUUID();
      tickets.add(ticket);
      return { url: `${world.url.replace('http', 'ws')}/link/${ticket}` };
    },

    'assistant.threads.setStatus'({ channel_id, thread_ts, status }) {
      demand(thread_ts && status !== undefined, 'invalid_arguments', 'a status needs a thread and a text');
      const root = world.channelFor(channel_id).messages.find(({ ts }) => ts === thread_ts);
      if (!root) throw new Refusal('invalid_thread_ts');
      root.status = status;
    },

    'users.info'({ user }) {
      const { id, name, timeZone } = findUser(user);
      const profile = { display_name: '', real_name: name };
      return { user: { id, team_id: world.teamId, name: name.toLowerCase(), tz: timeZone, profile } };
    },

    'conversations.open': ({ users }) => ({ channel: { id: world.directChannel(findUser(users)).id } }),

    /** Newest first, without replies. */
    'conversations.history'(args) {
      const isListed = ({ threadTs, onlyFor, subtype }) =>
        !onlyFor && (!threadTs || subtype === 'thread_broadcast');
      return page(readable(args.channel).messages.filter(isListed).reverse(), args);
    },

    /** Oldest first. The root leads every page, whatever `oldest` says. */
    'conversations.replies'(args) {
      const channel = readable(args.channel);
      const root = channel.messages.find(({ ts }) => ts === args.ts);
      if (!root) throw new Refusal('thread_not_found');
      return page(repliesTo(channel, root.ts), args, root);
    },

    'files.getUploadURLExternal'({ filename, length }) {
      demand(filename && Number(length) > 0, 'invalid_arguments', 'an upload needs a name and a length');
      const { id } = world.addFile({ name: filename, size: Number(length) });
      return { file_id: id, upload_url: `${world.url}/upload/${id}` };
    },

    'files.completeUploadExternal'({ files }) {
      for (const { id } of files) {
        const file = world.files.get(id);
        const isReady = file && !file.isComplete && file.bytes.length === file.size;
        demand(isReady, 'file_not_found', 'an upload is completed once, after all its bytes');
        file.isComplete = true;
      }
      return { files };
    },

    'views.open'({ trigger_id, view }) {
      const interaction = world.interactions.get(trigger_id);
      demand(interaction, 'invalid_trigger_id', 'no such trigger');
      demand(!interaction.view, 'exchanged_trigger_id', 'a trigger works once');
      if (Date.now() - interaction.at > DEADLINE_MS) throw new Refusal('expired_trigger_id');
      demand(view.type === 'modal', 'invalid_arguments', 'not a modal');
      demand(!(view.private_metadata?.length > 3000), 'invalid_arguments', 'private_metadata is too long');
      checkText(view.title, 24, 'a title');
      checkText(view.submit, 24, 'the submit button');
      checkBlocks(world, view.blocks, 'modal');
      interaction.view = { ...view, id: world.nextId('V') };
      interaction.answered();
      return { view: interaction.view };
    },

    'views.publish'({ user_id, view }) {
      demand(view.type === 'home', 'invalid_arguments', 'not a home view');
      checkBlocks(world, view.blocks, 'home');
      const published = { ...view, id: world.nextId('V') };
      world.homes.set(findUser(user_id).id, published);
      return { view: published };
    },
  };
}
