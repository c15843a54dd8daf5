import { setTimeout as sleep } from 'node:timers/promises';
import { SocketModeReceiver } from '@slack/bolt';
import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { BAD_TOKEN, hasCode, reasonOf } from './failures.ts';
import { clientOptions, silence, TOKENS } from './transport.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

type Client = SocketModeReceiver['client'];

export interface Listener {
  /** Before a connection's first payload. */
  connected(): void;
  /** In the order of arrival. The payload is acknowledged already. */
  take(body: unknown): Promise<void> | undefined;
}

/**
 * Keeps one Socket Mode connection up. The SDK's own reconnecting is off: when the network is away, it ends in
 * an unhandled rejection and never tries again.
 */
export function createSocket(config: Config, appToken: string, log: Log, listener: Listener) {
  const closing = new AbortController();
  const { signal } = closing;
  let current: Client | undefined;
  const complain = (error: unknown) =>
    log.warn({ reason: reasonOf(error) }, 'Could not read an event from Slack');

  /** Takes payloads from the receiver itself. On the way through Bolt's `App`, a command overtakes a message. */
  function createClient(): Client {
    const { client } = new SocketModeReceiver({
      appToken,
      logger: silence,
      autoReconnectEnabled: false,
      installerOptions: { clientOptions: clientOptions(config) },
    });
    const take = async (body: unknown) => listener.take(body);
    client.on('slack_event', ({ body, ack }: { body: unknown; ack(): Promise<void> }) => {
      // What could not be acknowledged comes again, and is then known as a repeat.
      ack().catch(() => {});
      take(body).catch(complain);
    });
    return client;
  }

  /** Resolves once connected. `ended` resolves when that connection is over. */
  async function connect(): Promise<{ ended: Promise<void> }> {
    const client = createClient();
    current = client;
    const ended = new Promise<void>((resolve) => client.once('disconnected', () => resolve()));
    client.once('connected', () => listener.connected());
    const timer = setTimeout(() => void client.disconnect(), CONNECT_TIMEOUT_MS);
    try {
      await client.start();
      return { ended };
    } catch (error) {
      throw error ?? new Error('the socket was closed');
    } finally {
      clearTimeout(timer);
    }
  }

  async function stayConnected(ended: Promise<void>): Promise<void> {
    let failures = 0;
    let lastReason = '';
    for (await ended; !signal.aborted; failures++) {
      await sleep(Math.min(FIRST_PAUSE_MS * (2 ** failures - 1), LONGEST_PAUSE_MS), undefined, { signal });
      try {
        const connection = await connect();
        if (lastReason) log.info('Connected to Slack again');
        lastReason = '';
        const since = Date.now();
        await connection.ended;
        // One that ends at once counts as a failure, so that a flapping link is not hammered.
        if (Date.now() - since > LONGEST_PAUSE_MS) failures = -1;
      } catch (error) {
        const reason = reasonOf(error);
        if (signal.aborted || reason === lastReason) continue;
        lastReason = reason;
        if (hasCode(error, ...BAD_TOKEN))
          log.error(`Slack rejects SLACK_APP_TOKEN. ${TOKENS.SLACK_APP_TOKEN.fix} Then restart.`);
        else log.warn({ reason }, 'Lost the connection to Slack; trying again');
      }
    }
  }

  return {
    async open(): Promise<void> {
      const { ended } = await connect();
      // It rejects only on closing.
      stayConnected(ended).catch(() => {});
    },

    async close(): Promise<void> {
      closing.abort();
      await current?.disconnect();
    },
  };
}
