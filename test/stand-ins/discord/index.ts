import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { applicationRoutes } from './application-routes.ts';
import { channelRoutes } from './channel-routes.ts';
import { openChat } from './chat.ts';
import { type Call, createFaults } from './faults.ts';
import { startGateway } from './gateway.ts';
import { createHandler } from './http.ts';
import { createInteractor } from './interactions.ts';
import { channelPayload } from './payloads.ts';
import { CHANNEL, createWorld } from './world.ts';

export interface DiscordOptions {
  /** Whether the privileged Message Content intent is switched on. */
  messageContent?: boolean;
  /** The application belongs to a team, which `owner` owns. */
  team?: boolean;
  /** A channel takes five posts, and five edits, in this time. 0 lifts all rate limits but that on renaming. */
  rateLimitWindowMs?: number;
  /** Checks every call against Discord's OpenAPI file. `CODDE_TEST_OPENAPI=1` turns it on everywhere. */
  openApi?: boolean;
}

export type Discord = Awaited<ReturnType<typeof startDiscord>>;
export type Chat = ReturnType<Discord['dm']>;

/** Discord's REST API, gateway and file host on loopback. It lives in the test's process, so it outlives the bot. */
export async function startDiscord(options: DiscordOptions = {}) {
  const defaults = {
    messageContent: true,
    rateLimitWindowMs: 5000,
    openApi: process.env.CODDE_TEST_OPENAPI === '1',
  };
  const world = createWorld({ ...defaults, ...options });
  const calls: Call[] = [];
  const faults = createFaults();
  const { forgetNonces, ...routes } = { ...channelRoutes(world), ...applicationRoutes(world) };
  const server = createServer({ keepAliveTimeout: 120_000 }, createHandler(world, routes, faults, calls));
  const gateway = startGateway(world, server);
  const interactor = createInteractor(world, gateway);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    env: { DISCORD_TOKEN: world.token, DISCORD_API_URL: `${world.url}/api` },
    /** Can be changed while running, as in the developer portal. */
    options: world.options as DiscordOptions,
    bot: { ...world.bot, roleId: world.botRoleId },
    /** Owns the application. */
    owner: world.owner,
    addUser: world.addUser,

    dm: (user = world.owner) => openChat(world, interactor, world.directChannel(user), user),
    /** A new channel of the server, as the owner sees it. */
    addChannel(name = 'general', type: 'text' | 'announcement' | 'voice' = 'text') {
      const channel = world.addChannel({ name, type: CHANNEL[type] });
      world.dispatch('CHANNEL_CREATE', channelPayload(world, channel));
      return openChat(world, interactor, channel, world.owner);
    },

    commands: () => world.commands,
    calls,
    /** What a correct bot never does. Every test should end with none. */
    violations: world.violations,
    isConnected: () => Boolean(gateway.liveSocket()),
    /** How many sessions were `identified` and `resumed`. */
    sessions: gateway.counts,

    fail: faults.fail,
    /** Resolves when the next call of that kind has arrived. */
    nextCall: (kind: Call['kind']) => faults.fail(kind, undefined).struck,
    /** Cuts the connection, or closes it with a code. The session can be resumed. */
    disconnect: gateway.disconnect,
    /** Ends the session, so that events are lost until the bot has a new one. */
    invalidateSession: gateway.invalidateSession,
    /** The next message, reaction or interaction of a person arrives twice. */
    deliverNextTwice: gateway.deliverNextTwice,
    forgetNonces,
    expireFileUrls() {
      world.signature++;
    },

    async close() {
      gateway.close();
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
