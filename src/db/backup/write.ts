import { createHash, randomBytes } from 'node:crypto';
import { type FileHandle, mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Db } from '../../core/db.ts';
import { UserError } from '../../core/errors.ts';
import { holdSchema } from '../migrations.ts';
import { dump } from './dump.ts';
import type { Trailer } from './format.ts';
import { verifyBackup } from './read.ts';

export interface Backup {
  path: string;
  rows: number;
}

/** Backs up one snapshot of a database in use. */
export function writeSnapshot(db: Db, path: string, now: Date): Promise<Backup> {
  return publish(path, (file) =>
    db.transaction(
      async (tx) => {
        await holdSchema(tx);
        await writeLines(tx, file, now);
      },
      { isolationLevel: 'repeatable read', accessMode: 'read only' },
    ),
  );
}

/** Backs up from inside a transaction that has locked the tables. */
export function writeBackup(tx: Db, path: string, now: Date): Promise<Backup> {
  return publish(path, (file) => writeLines(tx, file, now));
}

async function writeLines(tx: Db, file: FileHandle, now: Date): Promise<void> {
  const hash = createHash('sha256');
  let rows = 0;
  for await (const lines of dump(tx, now)) {
    const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    rows += lines.filter(Array.isArray).length;
    hash.update(bytes);
    await file.appendFile(bytes);
  }
  await file.appendFile(`${JSON.stringify({ rows, sha256: hash.digest('hex') } satisfies Trailer)}\n`);
}

/** The file gets its name only once it is on the disk and has been read back. */
async function publish(path: string, write: (file: FileHandle) => Promise<void>): Promise<Backup> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const file = await open(draft, 'wx', 0o600);
    try {
      await write(file);
      await file.sync();
    } finally {
      await file.close();
    }
    const { rows } = await verifyBackup(draft);
    await rename(draft, path);
    await syncFolder(dirname(path));
    return { path, rows };
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const isFileError = error instanceof Error && 'syscall' in error;
    throw isFileError ? new UserError(`Cannot write the backup to ${path}: ${error.message}`) : error;
  }
}

/** Makes the new name outlast a power cut, where the system allows it. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path).catch(() => undefined);
  await folder?.sync().catch(() => {});
  await folder?.close();
}
