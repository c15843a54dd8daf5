import type { Db } from '../core/db.ts';
import type { QueueBackend } from './queues.ts';

/** A resident stays up without being the bot, as a terminal chat or a worker does. */
export type Role = 'bot' | 'resident' | 'command';

/** One way of reaching the data, before any migration has run. */
export interface Driver {
  db: Db;
  /** Call it after migrating. */
  connectQueues(): Promise<QueueBackend>;
  /** Whether a bot or a resident is using this database. They remember ids, which a restore would void. */
  isInUse(): Promise<boolean>;
  close(): Promise<void>;
}
