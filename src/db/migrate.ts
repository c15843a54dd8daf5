import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Db } from '../core/db.ts';
import type { Log } from '../core/log.ts';
import { lockTables, refuseForeignTables } from './backup/catalogue.ts';
import { backupFolder, backupName } from './backup/names.ts';
import { writeBackup } from './backup/write.ts';
import { applyMigrations, lockSchema, type Migration, pendingMigrations } from './migrations.ts';

export async function migrate(
  db: Db,
  { home, log, migrations }: { home: string; log: Log; migrations: readonly Migration[] },
): Promise<void> {
  if ((await pendingMigrations(db, migrations)).length === 0) return;

  await db.transaction(async (tx) => {
    await lockSchema(tx);
    // Another process may have done it while this one waited for the lock.
    const pending = await pendingMigrations(tx, migrations);
    if (pending.length === 0) return;
    if (pending.length === migrations.length) {
      await refuseForeignTables(tx);
      return applyMigrations(tx, pending);
    }

    const now = new Date();
    const path = join(backupFolder(home), backupName('before-update', now));
    await lockTables(tx);
    await writeBackup(tx, path, now);
    await applyMigrations(tx, pending).catch(async (error) => {
      // Nothing changed, and a service that restarts in a loop would fill the disk with these.
      await rm(path, { force: true });
      throw error;
    });
    log.info({ backup: path }, 'Updated the database');
  });
}
