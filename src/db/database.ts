import type { Config } from '../core/config.ts';
import type { Db } from '../core/db.ts';
import type { Log } from '../core/log.ts';
import { connect } from './connect.ts';
import type { Role } from './driver.ts';
import { migrate } from './migrate.ts';
import { type Migration, readMigrations } from './migrations.ts';
import type { QueueBackend } from './queues.ts';

export type { QueueBackend };

export interface Database {
  db: Db;
  queues: QueueBackend;
  /** Close the queues and workers first. */
  close(): Promise<void>;
}

/** Opens the database that the settings name, and brings it up to date. */
export async function openDatabase(options: {
  config: Config;
  log: Log;
  role: Role;
  /** By default, this release's. */
  migrations?: readonly Migration[];
}): Promise<Database> {
  const { config, log, role, migrations = readMigrations() } = options;
  const driver = await connect(config, log, role);
  try {
    await migrate(driver.db, { home: config.CODDE_HOME, log, migrations });
    return { db: driver.db, queues: await driver.connectQueues(), close: driver.close };
  } catch (error) {
    await driver.close();
    throw error;
  }
}
