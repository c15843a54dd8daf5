import { readdir, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Db } from '../../core/db.ts';
import { UserError } from '../../core/errors.ts';
import { backupFolder, backupName, dayOfDailyBackup } from './names.ts';
import { startsLikeBackup } from './read.ts';
import { type Backup, writeSnapshot } from './write.ts';

const DAYS_KEPT = 7;
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** `path` may be a file or a folder. By default the backup goes into the home's `backups`. */
export async function takeBackup(
  database: { db: Db },
  { home, path, now }: { home: string; path?: string | undefined; now: Date },
): Promise<Backup> {
  const name = backupName('codde', now);
  const target = path ? await chooseFile(path, name) : join(backupFolder(home), name);
  return writeSnapshot(database.db, target, now);
}

export async function takeDailyBackup(
  database: { db: Db },
  { home, now }: { home: string; now: Date },
): Promise<Backup> {
  const folder = backupFolder(home);
  const newest = backupName('daily', now);
  const backup = await writeSnapshot(database.db, join(folder, newest), now);

  // Days are counted, not files: a restore forgets that today's was taken, and someone may try several in a row.
  const names = await readdir(folder);
  const days = new Set(names.sort().map(dayOfDailyBackup));
  // Today stays even if a wrong clock dated others after it.
  const otherDays = [...days].filter((day) => day && day !== dayOfDailyBackup(newest));
  const expired = otherDays.slice(0, -(DAYS_KEPT - 1));
  for (const name of names) {
    if (expired.includes(dayOfDailyBackup(name))) await rm(join(folder, name), { force: true });
    else if (name.endsWith('.partial')) await removeIfAbandoned(join(folder, name));
  }
  return backup;
}

async function chooseFile(path: string, name: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory() || /[/\\]$/.test(path)) return resolve(path, name);
  if (found && !(found.isFile() && (found.size === 0 || (await startsLikeBackup(path))))) {
    throw new UserError(`${path} exists and is not a codde backup. Choose another name.`);
  }
  return resolve(path);
}

/** A process that was killed during a backup leaves its draft behind. */
async function removeIfAbandoned(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
}
