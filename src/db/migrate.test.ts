import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openTestDatabase, silentLog } from '../../test/database.ts';
import { restoreBackup } from './backup/index.ts';
import { verifyBackup } from './backup/read.ts';
import { openDatabase } from './database.ts';
import { appliedMigrations, type Migration, readMigrations } from './migrations.ts';
import { selectRows } from './raw-sql.ts';

const first = {
  name: '9001_notes',
  statements: ['create table jottings (body text)', `insert into jottings values ('seeded')`],
};
const second = {
  name: '9002_shout',
  statements: [
    'alter table jottings rename body to shout',
    `update jottings set shout = upper(shout) || '!'`,
  ],
};

let database: Awaited<ReturnType<typeof openTestDatabase>>;
beforeAll(async () => {
  database = await openTestDatabase();
});
afterAll(() => database.close());

async function startWith(...extra: Migration[]) {
  const migrations = [...readMigrations(), ...extra];
  await (
    await openDatabase({ config: database.config, log: silentLog, role: 'command', migrations })
  ).close();
}
const jottings = async () => [...(await selectRows(database.db, sql`select * from jottings order by 1`))];
async function backups() {
  const folder = join(database.config.CODDE_HOME, 'backups');
  return (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
}

it('takes a database through updates: once, after a backup, all or nothing, and never backwards', async () => {
  await startWith();
  expect(await backups()).toEqual([]);

  await startWith(first);
  await database.db.execute(sql`insert into jottings values ('mine')`);
  const before = await backups();

  const broken = { name: '9003_broken', statements: ['select 1 / 0'] };
  await expect(startWith(first, second, broken)).rejects.toThrow(/9003_broken failed.*division by zero/);
  expect(await jottings()).toEqual([{ body: 'mine' }, { body: 'seeded' }]);
  expect(await backups()).toEqual(before);

  await Promise.all(Array.from({ length: 4 }, () => startWith(first, second)));
  const updated = [{ shout: 'MINE!' }, { shout: 'SEEDED!' }];
  expect(await jottings()).toEqual(updated);
  const [path = '', ...more] = (await backups()).slice(before.length);
  expect(more).toEqual([]);
  expect((await verifyBackup(path)).header.migration).toBe(first.name);

  const restore = (...extra: Migration[]) =>
    restoreBackup({
      config: database.config,
      log: silentLog,
      path,
      replace: true,
      now: new Date(),
      migrations: [...readMigrations(), ...extra],
    });
  await expect(startWith(first)).rejects.toThrow(/database is from a newer codde.*9002_shout/);
  await expect(restore(first)).rejects.toThrow(/database is from a newer codde/);
  await expect(restore()).rejects.toThrow(/backup .* is from a newer codde.*9001_notes/);

  // The backup is of the older schema, so restoring has to migrate it.
  await database.db.execute(sql`update jottings set shout = 'later'`);
  await expect(restore(first, second, broken)).rejects.toThrow(/9003_broken failed/);
  expect(await jottings()).toEqual([{ shout: 'later' }, { shout: 'later' }]);
  await restore(first, second);
  expect(await jottings()).toEqual(updated);
  expect((await appliedMigrations(database.db)).slice(-2)).toEqual([first.name, second.name]);
});
