import { setTimeout as sleep } from 'node:timers/promises';
import { App, SocketModeReceiver } from '@slack/bolt';
import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { BAD_TOKEN, hasCode, reasonOf } from './failures.ts';
import { clientOptions, silence, TOKENS, tokenOf } from './transport.ts';

const CONNECT_TIMEOUT_MS = 30_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

export interface Listener {
  /** Before a connection's first payload. */
  connected(): void;
  /** After the payload is acknowledged. */
  take(body: unknown): Promise<void> | undefined;
}

/**
 * Keeps one Socket Mode connection up. The SDK's own reconnecting is off: when the network is away, it ends in
 * an unhandled rejection and never tries again.
 */
export function createSocket(config: Config, log: Log, listener: Listener) {
  const appToken = tokenOf(config, 'SLACK_APP_TOKEN');
  const closing = new AbortController();
  const { signal } = closing;
  let current: SocketModeReceiver | undefined;
  const complain = (error: unknown) =>
    log.warn({ reason: reasonOf(error) }, 'Could not read an event from Slack');

  function createReceiver(): SocketModeReceiver {
    const receiver = new SocketModeReceiver({
      appToken,
      logger: silence,
      autoReconnectEnabled: false,
      installerOptions: { clientOptions: clientOptions(config) },
      // What could not be acknowledged comes again.
      processEventErrorHandler: async () => false,
    });
    const app = new App({
      receiver,
      logger: silence,
      authorize: async () => ({}),
      ignoreSelf: false,
      convoStore: false,
    });
    app.use(async ({ body, ack }) => {
      // Bolt has acknowledged an event already, and gives `ack` for the rest.
      await ack?.();
      await listener.take(body);
    });
    app.error(async (error) => complain(error));
    return receiver;
  }

  /** Resolves once connected. `ended` resolves when that connection is over. */
  async function connect(): Promise<{ ended: Promise<void> }> {
    current = createReceiver();
    const { client } = current;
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
      await current?.client.disconnect();
    },
  };
}
