import { createRequire } from 'node:module';
import type * as BullMq from 'bullmq';

/** Queues and workers on whichever backend is in use. The caller closes them. */
export interface QueueBackend {
  openQueue(name: string): BullMq.Queue;
  openWorker(
    name: string,
    processor: BullMq.Processor,
    options: Omit<BullMq.WorkerOptions, 'connection'>,
  ): BullMq.Worker;
}

/** BullMQ is slow to load and most commands never queue anything, so it is loaded on first use. */
export const loadBullMq = (): typeof BullMq => createRequire(import.meta.url)('bullmq');

/** BullMQ's types name the backend. Callers use only what all backends share, hence the casts. */
export function queuesOnPostgres(connection: BullMq.PostgresConnectionOptions): QueueBackend {
  return {
    openQueue(name) {
      const { Queue, createPostgresBackend } = loadBullMq();
      return new Queue(name, { connection }, createPostgresBackend) as unknown as BullMq.Queue;
    },
    openWorker(name, processor, options) {
      const { Worker, createPostgresBackend } = loadBullMq();
      const worker = new Worker(name, processor, { ...options, connection }, createPostgresBackend);
      return worker as unknown as BullMq.Worker;
    },
  };
}
