import type { Db } from '../core/db.ts';
import type { QueueBackend } from './queues.ts';

export type Role = 'bot' | 'command';

/** One way of reaching the data, before any migration has run. */
export interface Driver {
  db: Db;
  /** Call it after migrating. */
  connectQueues(): Promise<QueueBackend>;
  /** Whether a bot in another process is using this database. */
  isBotRunning(): Promise<boolean>;
  close(): Promise<void>;
}
