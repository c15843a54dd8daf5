import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import {
  embeddedInstall,
  openInstall,
  openTestDatabase,
  serverUrl,
  silentLog,
  testInstall,
} from '../../../test/database.ts';
import { type Config, parseConfig } from '../../core/config.ts';
import type { Db } from '../../core/db.ts';
import { UserError } from '../../core/errors.ts';
import { openDatabase } from '../database.ts';
import { readMigrations } from '../migrations.ts';
import { selectRows } from '../raw-sql.ts';
import { users } from '../schema/users.ts';
import { NotEmptyError, restoreBackup, takeBackup, takeDailyBackup } from './index.ts';

// Things that a later schema may have, which must need no code of their own.
const migrations = [
  ...readMigrations(),
  {
    name: '9001_specimens',
    statements: [
      `create type mood as enum ('calm', 'odd')`,
      `create table specimens (
        id integer primary key generated always as identity, parent integer references specimens,
        "order" text, loud text generated always as (upper("order")) stored, mood mood, tags text[], data jsonb,
        exact numeric, ratio float8, at timestamptz, bytes bytea, flag boolean, touches integer default 0)`,
      `create function touch() returns trigger language plpgsql as 'begin new.touches := new.touches + 1; return new; end'`,
      'create trigger touch before insert on specimens for each row execute function touch()',
      'create view calm as select id from specimens',
    ],
  },
];

let database: Awaited<ReturnType<typeof openTestDatabase>>;
let home: string;
let day = 0;
const nextDay = () => new Date(Date.UTC(2026, 0, ++day));

beforeAll(async () => {
  database = await openTestDatabase();
  home = database.config.CODDE_HOME;
  await (
    await openDatabase({ config: database.config, log: silentLog, role: 'command', migrations })
  ).close();
});
beforeEach(async () => {
  await database.db.execute(sql`delete from users; truncate specimens restart identity`);
  await database.db.execute(sql`
    insert into specimens (parent, "order", mood, tags, data, exact, ratio, at, bytes, flag) values
      (2, ${'\uFEFF"Robert\'); drop table specimens; --\r\n\u2028注意 🙂 \\'}, 'odd', '{"a,b",NULL,"NULL",""}',
        '{"big": 12345678901234567890.10}', 0.1234567890123456789012, 0.1::float8 + 0.2,
        '2026-03-04 07:30:00.123456+11', '\\x00ff', true),
      (1, '', null, '{}', 'null', 'NaN', '-Infinity', 'infinity', '', false),
      (null, null, null, null, null, null, null, null, null, null)`);
});
afterAll(() => database.close());

const specimens = async (db: Db = database.db) =>
  (await selectRows<{ row: string }>(db, sql`select s::text as row from specimens s order by id`)).map(
    ({ row }) => row,
  );
const backUp = (path?: string) => takeBackup(database, { home, path, now: nextDay() });
const restore = (path: string, options: { replace?: boolean; config?: Config } = {}) =>
  restoreBackup({
    config: database.config,
    log: silentLog,
    path,
    replace: true,
    now: nextDay(),
    migrations,
    ...options,
  });

async function saveAs(content: string | Buffer) {
  const path = join(home, `saved-${++day}`);
  await writeFile(path, content);
  return path;
}

/** Gives lines the trailer that docs/storage.md describes. */
function seal(lines: unknown[]) {
  const body = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const sha256 = createHash('sha256').update(body).digest('hex');
  return `${body}${JSON.stringify({ rows: lines.filter(Array.isArray).length, sha256 })}\n`;
}
const header = {
  format: 'codde-backup',
  version: 1,
  migration: '9001_specimens',
  takenAt: '',
  sequences: {},
};

describe('restoring', () => {
  it('brings back every value exactly, with sequences, keys and triggers in order', async () => {
    await database.db.execute(sql`insert into specimens ("order") select n from generate_series(1, 2500) n`);
    const before = await specimens();
    const { path, rows } = await backUp();
    await database.db.execute(sql`truncate specimens restart identity`);

    expect(await restore(path)).toEqual({ rows: 2503, safetyBackup: null });
    expect(rows).toBe(2503);
    expect(await specimens()).toEqual(before);
    const added = await selectRows(
      database.db,
      sql`insert into specimens default values returning id, touches`,
    );
    expect([...added]).toEqual([{ id: 2504, touches: 1 }]);
    const orphan = database.db.execute(sql`insert into specimens (parent) values (-1)`);
    await expect(orphan).rejects.toMatchObject({ cause: { code: '23503' } });
  });

  it('reads format 1 as it is documented', async () => {
    const lines = [header, { table: 'specimens', columns: ['id', 'flag', 'order'] }, ['7', 'true', null]];
    await restore(await saveAs(seal(lines)));
    expect(await specimens()).toEqual(['(7,,,,,,,,,,,t,0)']);
  });

  it('asks before it replaces data, and saves that data first', async () => {
    const { path } = await backUp();
    await database.db.execute(sql`insert into specimens ("order") values ('newer')`);
    const newer = await specimens();

    await expect(restore(path, { replace: false })).rejects.toThrow(NotEmptyError);
    expect(await specimens()).toEqual(newer);
    const { safetyBackup } = await restore(path);
    expect(await specimens()).toHaveLength(3);
    await restore(String(safetyBackup));
    expect(await specimens()).toEqual(newer);
  });

  it('takes an install with one user and nothing else for empty', async () => {
    const { path } = await backUp();
    await database.db.execute(sql`truncate specimens`);
    await database.db.insert(users).values([{ isOwner: true }, { isOwner: false }]);
    await expect(restore(path, { replace: false })).rejects.toThrow(NotEmptyError);
    await database.db.delete(users).where(sql`not ${users.isOwner}`);
    expect(await restore(path, { replace: false })).toEqual({ rows: 3, safetyBackup: null });
  });

  it.each([
    ['a BOM and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`],
    ['no last line end', (text: string) => text.trimEnd()],
    ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['gzip', (text: string) => gzipSync(text)],
  ])('reads a file saved with %s', async (_, save) => {
    const before = await specimens();
    const text = await readFile((await backUp()).path, 'utf8');
    await database.db.execute(sql`truncate specimens`);
    await restore(await saveAs(save(text)));
    expect(await specimens()).toEqual(before);
  });

  it.each([
    ['cut at a line end', (text: string) => text.replace(/.*\n$/, ''), /damaged: it is cut short/],
    ['cut inside a line', (text: string) => text.slice(0, text.indexOf('Robert')), /line \d+ is cut short/],
    ['cut inside its gzip', (text: string) => gzipSync(text).subarray(0, -30), /cannot be unpacked/],
    ['edited', (text: string) => text.replace('Robert', 'Bobby'), /checksum does not match/],
    ['doubled', (text: string) => text + text, /goes on after its checksum/],
    ['of a newer format', () => seal([{ ...header, version: 2 }]), /newer codde \(format 2\)/],
    ['empty', () => '', /not a codde backup/],
    ['some other JSON', () => '{"concepts":[]}\n', /not a codde backup/],
    ['not text', () => Buffer.alloc(3_000_000, 0xff), /not a codde backup/],
    [
      'at odds with its schema',
      () => seal([header, { table: 'specimens', columns: ['colour'] }]),
      /unchanged.*no column specimens.colour/,
    ],
    [
      'missing a row that another refers to',
      () => seal([header, { table: 'specimens', columns: ['id', 'parent'] }, ['1', '2']]),
      /unchanged.*foreign key/,
    ],
  ])('refuses a file that is %s, and changes nothing', async (_, spoil, message) => {
    const before = await specimens();
    const path = await saveAs(spoil(await readFile((await backUp()).path, 'utf8')));
    const error = await restore(path).catch((error) => error);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(message);
    expect(await specimens()).toEqual(before);
  });

  it('names a missing file and a folder', async () => {
    await expect(restore(join(home, 'absent'))).rejects.toThrow(/There is no file at/);
    await expect(restore(home)).rejects.toThrow(/is a folder/);
  });

  it('is refused while a chat or a worker is up', async () => {
    const install = await testInstall();
    const chat = await openInstall(install, 'resident');
    onTestFinished(() => chat.close().then(install.remove));
    const restoring = restore((await backUp()).path, { config: parseConfig(install.env) });
    await expect(restoring).rejects.toThrow(/codde is running on this data/);
  });

  it.runIf(serverUrl)('works from a server to the embedded database and back', async () => {
    const before = await specimens();
    const install = await embeddedInstall();
    const embedded = await openInstall(install);
    onTestFinished(() => embedded.close().then(install.remove));

    await restore((await backUp()).path, { config: parseConfig(install.env), replace: false });
    expect(await specimens(embedded.db)).toEqual(before);
    await database.db.execute(sql`truncate specimens`);
    await restore((await takeBackup(embedded, { home: install.home, now: nextDay() })).path);
    expect(await specimens()).toEqual(before);
  });
});

describe('backing up', () => {
  it('writes a private file to the home, a folder or a name', async () => {
    const { path } = await backUp();
    expect(dirname(path)).toBe(join(home, 'backups'));
    expect((await stat(path)).mode & 0o777).toBe(0o600);
    expect(dirname((await backUp(home)).path)).toBe(home);
    expect(dirname((await backUp(join(home, 'new folder/'))).path)).toBe(join(home, 'new folder'));
    expect((await backUp(join(home, 'mine.jsonl'))).path).toBe(join(home, 'mine.jsonl'));
  });

  it('writes over a backup, but over nothing else', async () => {
    const { path } = await backUp();
    await database.db.execute(sql`truncate specimens`);
    expect(await backUp(path)).toEqual({ path, rows: 0 });

    const thesis = await saveAs('My thesis');
    await expect(backUp(thesis)).rejects.toThrow(/exists and is not a codde backup/);
    await expect(backUp(join(thesis, 'below'))).rejects.toThrow(/Cannot write the backup/);
    expect(await readFile(thesis, 'utf8')).toBe('My thesis');
  });

  it('sees one moment, however much is written meanwhile', async () => {
    let isDone = false;
    const writer = (async () => {
      while (!isDone) {
        await database.db.transaction(async (tx) => {
          await tx.execute(sql`insert into specimens default values`);
          await tx.insert(users).values({});
        });
      }
    })();
    const backups = [await backUp(), await backUp(), await backUp()];
    isDone = true;
    await writer;
    for (const { path } of backups) {
      await restore(path);
      expect(await database.db.$count(users)).toBe((await specimens()).length - 3);
    }
  });

  it('keeps seven days of daily backups and all others, and drops none when a new one fails', async () => {
    const dailyHome = join(home, 'daily');
    const folder = join(dailyHome, 'backups');
    const daily = async (now: Date) =>
      basename((await takeDailyBackup(database, { home: dailyHome, now })).path);
    const own = basename((await takeBackup(database, { home: dailyHome, now: nextDay() })).path);
    await writeFile(join(folder, 'daily-notes.jsonl'), '');
    const names = [];
    for (let n = 0; n < 9; n++) names.push(await daily(nextDay()));
    const kept = [own, ...names.slice(2), 'daily-notes.jsonl'];
    expect((await readdir(folder)).sort()).toEqual(kept);

    // Each restore brings another, and must not cost the older backup that the user tries next.
    const again = await daily(new Date(Date.UTC(2026, 0, day, 12)));
    expect((await readdir(folder)).sort()).toEqual([...kept, again].sort());

    const afterClockError = await daily(new Date(0));
    expect(await readdir(folder)).toContain(afterClockError);

    await mkdir(join(folder, 'daily-2030-01-01T000000.000Z.jsonl'));
    const before = await readdir(folder);
    await expect(daily(new Date('2030-01-01'))).rejects.toThrow(/Cannot write the backup/);
    expect(await readdir(folder)).toEqual(before);
  });
});
