import { Redis } from 'ioredis';
import { loadBullMq, type QueueBackend } from '../queues.ts';
import { CONNECT_TIMEOUT_MS, connectionError } from './connection-error.ts';

export async function queuesOnRedis(url: string, prefix: string): Promise<QueueBackend> {
  await checkConnection(url);
  const connection = { url };
  return {
    openQueue: (name) => new (loadBullMq().Queue)(name, { connection, prefix }),
    openWorker: (name, processor, options) =>
      new (loadBullMq().Worker)(name, processor, { ...options, connection, prefix }),
  };
}

/** BullMQ would retry a wrong address for ever, in silence. */
async function checkConnection(url: string): Promise<void> {
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: CONNECT_TIMEOUT_MS,
    commandTimeout: CONNECT_TIMEOUT_MS,
  });
  // `connect` rejects with "Connection is closed" whatever went wrong. The cause comes as an event.
  let cause: unknown;
  redis.on('error', (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    throw connectionError('Redis', url, cause ?? error);
  } finally {
    if (redis.status !== 'end') redis.disconnect();
  }
}
