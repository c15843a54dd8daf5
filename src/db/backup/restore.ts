import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import type { Config } from '../../core/config.ts';
import type { Db } from '../../core/db.ts';
import { UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { connect } from '../connect.ts';
import {
  applyMigrations,
  forgetMigrations,
  lockSchema,
  type Migration,
  pendingMigrations,
  readMigrations,
} from '../migrations.ts';
import { reasonOf, selectRows } from '../raw-sql.ts';
import { inPublic, listTables, lockTables, refuseForeignTables } from './catalogue.ts';
import { dropEverything, loadRows } from './load.ts';
import { backupFolder, backupName } from './names.ts';
import { readBackup, tooNew, verifyBackup } from './read.ts';
import { writeBackup } from './write.ts';

/** Restoring would replace the user's data, and `replace` was not given. */
export class NotEmptyError extends UserError {}

/** Tables that fill up just from starting codde and looking around. */
const BOOKKEEPING = new Set([
  'accounts',
  'conversations',
  'deliveries',
  'delivery_parts',
  'leases',
  'outbox',
  'receipts',
  'schedule_runs',
]);

/** Replaces the database with a backup, all or nothing. */
export async function restoreBackup(options: {
  config: Config;
  log: Log;
  path: string;
  replace: boolean;
  now: Date;
  /** By default, this release's. */
  migrations?: readonly Migration[];
}): Promise<{ rows: number; safetyBackup: string | null }> {
  const { config, log, path, replace, now, migrations = readMigrations() } = options;
  const { header, rows } = await verifyBackup(path);
  const taken = migrations.findIndex(({ name }) => name === header.migration) + 1;
  if (taken === 0) throw tooNew(path, `migration ${header.migration}`);

  const driver = await connect(config, log, 'command');
  try {
    return await driver.db.transaction(async (tx) => {
      if (await driver.isInUse()) {
        throw new UserError(
          'codde is running on this data. Stop the bot, its workers and any chat, then restore.',
        );
      }
      await lockSchema(tx);
      const isNew = (await pendingMigrations(tx, migrations)).length === migrations.length;
      if (isNew) await refuseForeignTables(tx);
      await lockTables(tx);

      let safetyBackup: string | null = null;
      if (await hasUserData(tx)) {
        if (!replace) throw new NotEmptyError('codde already has data here, which restoring would replace.');
        safetyBackup = join(backupFolder(config.CODDE_HOME), backupName('before-restore', now));
        await writeBackup(tx, safetyBackup, now);
      }

      if (!isNew) await dropEverything(tx);
      await forgetMigrations(tx);
      await applyMigrations(tx, migrations.slice(0, taken));
      await loadRows(tx, readBackup(path)).catch((error) => {
        throw new UserError(`Could not restore ${path}, and the database is unchanged: ${reasonOf(error)}`);
      });
      await applyMigrations(tx, migrations.slice(taken));
      return { rows, safetyBackup };
    });
  } finally {
    await driver.close();
  }
}

async function hasUserData(tx: Db): Promise<boolean> {
  for (const { name } of await listTables(tx)) {
    if (BOOKKEEPING.has(name)) continue;
    const beyondTheOwner = name === 'users' ? sql`offset 1` : sql``;
    const rows = await selectRows(tx, sql`select 1 from ${inPublic(name)} limit 1 ${beyondTheOwner}`);
    if (rows.length > 0) return true;
  }
  return false;
}
