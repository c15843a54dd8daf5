import { contentsFrom, publish, requireUnarchived, revise, unpublish } from './messages.ts';
import { channelPayload, guildPayload, memberPayload, messagePayload, userPayload } from './payloads.ts';
import { checkCommands, checkModal, demand } from './rules.ts';
import { FLAGS, Refusal, type World } from './world.ts';

export const INTERACTION = { command: 2, click: 3, submit: 5 };
export const ACKNOWLEDGE_WITHIN_MS = 3000;
const TOKEN_LIFE_MS = 15 * 60_000;
const CALLBACK = { message: 4, defer: 5, deferUpdate: 6, modal: 9 };
const COMMAND_ANSWER = 20;

const MESSAGE_CONTENT_LIMITED = 1 << 19;
const EVERY_PERMISSION = (1n << 51n) - 1n;
const ADMINISTRATOR = 1n << 3n;

/** More that can be set on `discord.options`. */
export interface InstallOptions {
  /** The bot's permissions in the server as a whole. `null` if it has not been invited. */
  permissions?: bigint | null;
  interactionsEndpoint?: string;
}

export function applicationRoutes(world: World) {
  const install: InstallOptions = world.options;

  function findUser(id) {
    const user = id === '@me' ? world.bot : world.users.get(id);
    if (!user) throw new Refusal(404, 10013, 'Unknown User');
    return user;
  }

  function findAcknowledged({ application, token }) {
    const interaction = world.interactions.get(token);
    if (application !== world.applicationId || !interaction?.acknowledged)
      throw new Refusal(404, 10015, 'Unknown Webhook', true);
    if (interaction.expired || Date.now() - interaction.at > TOKEN_LIFE_MS)
      throw new Refusal(401, 50027, 'Invalid Webhook Token');
    requireUnarchived(interaction.channel);
    return interaction;
  }

  function findOriginal(params) {
    const { original, channel } = findAcknowledged(params);
    if (!channel.messages.includes(original)) throw new Refusal(404, 10008, 'Unknown Message');
    return original;
  }

  function answer(interaction, contents) {
    const type = interaction.type === INTERACTION.command && !interaction.original ? COMMAND_ANSWER : 0;
    return publish(world, interaction.channel, world.bot, { ...contents, type, interaction });
  }

  return {
    'GET /gateway/bot': () => ({
      url: world.url.replace('http', 'ws'),
      shards: 1,
      session_start_limit: { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 },
    }),

    'GET /applications/@me': () => {
      const team = world.options.team
        ? { id: world.guildId, owner_user_id: world.owner.id, members: [] }
        : null;
      const owner = team ? { id: team.id, username: `team${team.id}` } : userPayload(world.owner);
      return {
        id: world.applicationId,
        name: world.bot.name,
        owner,
        team,
        flags: world.options.messageContent ? MESSAGE_CONTENT_LIMITED : 0,
        interactions_endpoint_url: install.interactionsEndpoint ?? null,
      };
    },

    'GET /users/@me/guilds': () => {
      const { permissions = EVERY_PERMISSION & ~ADMINISTRATOR } = install;
      const { id, name } = guildPayload(world);
      return permissions === null ? [] : [{ id, name, owner: false, permissions: String(permissions) }];
    },

    'PUT /applications/:application/commands': ({ params, body }) => {
      if (params.application !== world.applicationId) throw new Refusal(403, 50001, 'Missing Access', true);
      checkCommands(body);
      world.commands = body.map((command) => ({ ...command, id: world.nextId() }));
      return world.commands;
    },

    'GET /users/:user': ({ params }) => userPayload(findUser(params.user)),

    'POST /users/@me/channels': ({ body }) =>
      channelPayload(world, world.directChannel(findUser(body.recipient_id))),

    'GET /guilds/:guild/members/:user': ({ params }) => {
      if (params.guild !== world.guildId) throw new Refusal(404, 10004, 'Unknown Guild', true);
      return memberPayload(findUser(params.user));
    },

    'POST /interactions/:interaction/:token/callback': ({
      params,
      body: { type, data = {} },
      uploads,
      followsFault,
    }) => {
      const interaction = world.interactions.get(params.token);
      if (interaction?.id !== params.interaction) throw new Refusal(404, 10062, 'Unknown interaction', true);
      // A client that has heard nothing for a while is right to try again.
      const excused = followsFault || Date.now() - interaction.at > 1000;
      if (interaction.acknowledged)
        throw new Refusal(400, 40060, 'Interaction has already been acknowledged.', !excused);
      if (interaction.expired || Date.now() - interaction.at > ACKNOWLEDGE_WITHIN_MS)
        throw new Refusal(404, 10062, 'Unknown interaction');
      if (type === CALLBACK.modal) {
        demand(interaction.type !== INTERACTION.submit, 'a modal cannot answer a modal');
        checkModal(data);
        interaction.modal = data;
      } else if (type === CALLBACK.deferUpdate) {
        demand(interaction.message, 'there is no message to update');
        interaction.original = interaction.message;
      } else if (type === CALLBACK.defer) {
        interaction.original = answer(interaction, { flags: FLAGS.loading | (data.flags & FLAGS.ephemeral) });
      } else {
        demand(type === CALLBACK.message, `callback type ${type} is not supported`);
        interaction.original = answer(interaction, contentsFrom(world, { body: data, uploads }));
      }
      interaction.acknowledged = true;
      interaction.settle();
    },

    'POST /webhooks/:application/:token': (request) => {
      const interaction = findAcknowledged(request.params);
      const { original, channel } = interaction;
      // While the placeholder stands, a follow-up takes its place.
      if (original?.flags & FLAGS.loading && channel.messages.includes(original)) {
        revise(original, contentsFrom(world, request, original));
        return messagePayload(world, original);
      }
      return messagePayload(world, answer(interaction, contentsFrom(world, request)));
    },

    'PATCH /webhooks/:application/:token/messages/@original': (request) => {
      const original = findOriginal(request.params);
      revise(original, contentsFrom(world, request, original));
      return messagePayload(world, original);
    },

    'DELETE /webhooks/:application/:token/messages/@original': ({ params }) =>
      unpublish(world, findOriginal(params)),
  };
}
