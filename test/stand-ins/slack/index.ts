import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createFaults } from '../discord/faults.ts';
import { openChat } from './chat.ts';
import { type Call, createHandler, type Fault } from './http.ts';
import { createInteractor } from './interactions.ts';
import { createMethods } from './methods.ts';
import { startSocketMode } from './socket.ts';
import { createWorld, manifest } from './world.ts';

export interface SlackOptions {
  /** What the bot token may do. By default, what the manifest asks for. */
  scopes?: string[];
  /** The minute of Slack's tiers. 0 lifts all rate limits. */
  rateLimitWindowMs?: number;
  /** Whether `chat.startStream` is available. */
  streaming?: boolean;
  /** The most messages in a page of history. */
  pageSize?: number;
}

export type Slack = Awaited<ReturnType<typeof startSlack>>;
export type Chat = ReturnType<Slack['dm']>;

const CHANNEL_TYPES = { public: 'channel', private: 'group', 'group-dm': 'mpim', 'other-dm': 'im' };

/** Slack's Web API, Socket Mode and file host on loopback. It lives in the test's process, so it outlives the bot. */
export async function startSlack(options: SlackOptions = {}) {
  const scopes = [...manifest.oauth_config.scopes.bot];
  const world = createWorld({
    scopes,
    rateLimitWindowMs: 60_000,
    streaming: true,
    pageSize: 999,
    ...options,
  });
  const calls: Call[] = [];
  const faults = createFaults();
  const tickets = new Set<string>();
  const handler = createHandler(world, createMethods(world, tickets), faults, calls);
  const server = createServer({ keepAliveTimeout: 120_000 }, handler);
  const socketMode = startSocketMode(world, server, tickets);
  const interactor = createInteractor(world, socketMode);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** Fails the `nth` call from now of a kind or a method, and `times - 1` more. */
  function fail(
    match: string | ((call: Call) => unknown),
    fault?: Fault,
    when?: { nth?: number; times?: number },
  ) {
    const matches = typeof match === 'function' ? match : (call) => [call.kind, call.method].includes(match);
    return faults.fail(matches as never, fault as never, when);
  }

  return {
    env: {
      SLACK_BOT_TOKEN: world.botToken,
      SLACK_APP_TOKEN: world.appToken,
      SLACK_API_URL: `${world.url}/api/`,
    },
    /** Can be changed while running. */
    options: world.options as SlackOptions,
    bot: world.bot,
    /** The first member. Slack names no owner, so codde has to be told: by `CODDE_OWNER` or the pairing code. */
    owner: world.owner,
    addUser: world.addUser,

    dm: (user = world.owner) => openChat(world, interactor, world.directChannel(user), user),
    /** A new channel with the bot in it, as the owner sees it. An `other-dm` is between two people, without the bot. */
    addChannel(name = 'general', type: keyof typeof CHANNEL_TYPES = 'public') {
      const channel = world.addChannel(name, CHANNEL_TYPES[type], { hasBot: type !== 'other-dm' });
      return openChat(world, interactor, channel, world.owner);
    },
    openHome: interactor.openHome,

    calls,
    /** What a correct bot never does. Every test should end with none. */
    violations: world.violations,
    isConnected: () => Boolean(socketMode.liveSocket()),

    fail,
    /** Resolves when the next call of that kind or method has arrived. */
    nextCall: (match: string) => fail(match).struck,
    /** Cuts the connection, or with a reason asks the bot to make a new one. */
    disconnect: socketMode.disconnect,
    /** The next event or interaction of a person arrives twice. */
    deliverNextTwice: socketMode.deliverNextTwice,
    /** Ends every open stream, as Slack does after about five minutes. */
    expireStreams() {
      for (const { stream } of [...world.channels.values()].flatMap((channel) => channel.messages)) {
        if (stream?.state === 'open') stream.state = 'expired';
      }
    },
    revokeTokens() {
      Object.assign(world, { botToken: 'xoxb-another', appToken: 'xapp-another' });
    },

    async close() {
      socketMode.close();
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
