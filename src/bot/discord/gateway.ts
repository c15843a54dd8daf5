import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  Events,
  GatewayCloseCodes,
  type GatewayDispatchPayload,
  GatewayIntentBits as Intent,
  Options,
  SimpleShardingStrategy,
} from 'discord.js';
import type { Config } from '../../core/config.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { restOptions, tokenOf } from './api.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const CLOSE_TIMEOUT_MS = 2000;
const INTENTS = [
  Intent.Guilds,
  Intent.GuildMessages,
  Intent.GuildMessageReactions,
  Intent.DirectMessages,
  Intent.DirectMessageReactions,
];

export const BAD_TOKEN =
  'Discord rejected DISCORD_TOKEN. Copy a new one from Bot → Reset Token at https://discord.com/developers/applications.';
const NO_MESSAGE_CONTENT =
  'The Message Content intent is off, so in servers only messages that mention the bot can be read. DMs work. ' +
  'Switch it on under Bot → Privileged Gateway Intents at https://discord.com/developers/applications, then restart.';

export interface Gateway {
  /** The client in use, for its caches. */
  client(): Client | undefined;
  open(onPacket: (packet: GatewayDispatchPayload) => void): Promise<void>;
  close(): Promise<void>;
}

/** The live connection. discord.js resumes and reconnects it. */
export function createGateway(config: Config, log: Log): Gateway {
  let current: Connection | undefined;
  let closed = false;

  async function connect(
    intents: Intent[],
    onPacket: (packet: GatewayDispatchPayload) => void,
  ): Promise<void> {
    if (closed) return;
    const connection = createConnection(config, intents);
    const { client } = connection;
    current = connection;
    client.on(Events.Raw, onPacket);
    const logError = (error: Error) => log.debug({ reason: error.message }, 'Discord gateway error');
    client.on(Events.Error, logError).on(Events.ShardError, logError);
    client.on(Events.ShardReconnecting, () => log.debug('Reconnecting to Discord'));

    // Settles when Discord ends the connection for good, which can also happen long after the start.
    const ended = new Promise<number>((resolve) => {
      client.once(Events.ShardDisconnect, ({ code }) => resolve(code));
    }).then(async (code) => {
      await connection.close();
      if (code === GatewayCloseCodes.AuthenticationFailed) throw new UserError(BAD_TOKEN);
      if (code !== GatewayCloseCodes.DisallowedIntents || intents === INTENTS) {
        throw new UserError(`Discord closed the gateway with code ${code}. Restart codde to connect again.`);
      }
      log.warn(NO_MESSAGE_CONTENT);
      await connect(INTENTS, onPacket);
    });
    try {
      await Promise.race([client.login(tokenOf(config)), ended]);
    } catch (error) {
      if (!connection.wasEnded()) throw error;
      return ended;
    }
    ended.catch((error) => log.error(messageOf(error)));
  }

  return {
    client: () => current?.client,
    async open(onPacket) {
      const timeOut = async () => {
        await sleep(CONNECT_TIMEOUT_MS, undefined, { ref: false });
        throw new UserError('Discord’s gateway did not answer. Check that your network allows WebSockets.');
      };
      await Promise.race([connect([...INTENTS, Intent.MessageContent], onPacket), timeOut()]);
    },
    async close() {
      closed = true;
      await current?.close();
    },
  };
}

type Connection = ReturnType<typeof createConnection>;

function createConnection(config: Config, intents: Intent[]) {
  let closed = false;
  let ended = false;
  const client = new Client({
    intents,
    rest: { ...restOptions(config), retries: 2 },
    makeCache: Options.cacheWithLimits({ MessageManager: 0, UserManager: 0 }),
    ws: {
      // A client destroyed between two attempts to reconnect would go on trying, and keep the process alive.
      // Each attempt first asks for the session, so that is where it is stopped.
      buildStrategy(manager) {
        const { retrieveSessionInfo } = manager.options;
        manager.options.retrieveSessionInfo = (shard) =>
          closed ? new Promise(() => {}) : retrieveSessionInfo(shard);
        return new SimpleShardingStrategy(manager);
      },
    },
  });
  client.once(Events.ShardDisconnect, () => {
    ended = true;
  });
  return {
    client,
    wasEnded: () => ended,
    async close() {
      closed = true;
      await Promise.race([client.destroy(), sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    },
  };
}
