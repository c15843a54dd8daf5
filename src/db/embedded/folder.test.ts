import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect, it, onTestFinished } from 'vitest';
import { embeddedInstall, emptyHome, openInstall, silentLog, spawnScript } from '../../../test/database.ts';
import { parseConfig } from '../../core/config.ts';
import { restoreBackup, takeBackup } from '../backup/index.ts';
import type { Database } from '../database.ts';
import { selectRows } from '../raw-sql.ts';
import { lockOrConnect } from './lock.ts';
import { openChannel } from './protocol.ts';

type Place = { env: Record<string, string> };

// Clean-ups run in reverse, so whatever is opened after an install closes before it is removed.
async function newInstall() {
  const install = await embeddedInstall();
  onTestFinished(install.remove);
  return install;
}

async function open(place: Place, role?: 'bot') {
  const database = await openInstall(place, role);
  onTestFinished(database.close);
  return database;
}

function spawnCodde({ env }: Place, script: string) {
  const child = spawnScript(
    `const { sql } = await import('drizzle-orm');
    const config = (await load('core/config.js')).parseConfig(process.env);
    const log = (await load('core/log.js')).createLog('warn');
    const { db, close } = await (await load('db/database.js')).openDatabase({ config, log, role: 'command' });
    const run = (text, on = db) => on.execute(sql.raw(text));
    const hang = () => new Promise(() => console.log('ready'));
    ${script}`,
    env,
  );
  onTestFinished(async () => void (await child.kill()));
  return child;
}

const marks = async ({ db }: Database) =>
  (await selectRows<{ n: number }>(db, sql`select n from marks order by n`)).map(({ n }) => n);

it('keeps what was committed, and only that, when a holder or a guest is killed', async () => {
  const install = await newInstall();
  const dieInTransaction = `await db.transaction(async (tx) => { await run('insert into marks values (0)', tx); await hang(); });`;
  const holder = spawnCodde(
    install,
    `await run('create table marks as select 1 as n');
    console.log('open');
    while ((await run('select from marks')).rows.length < 2);
    ${dieInTransaction}`,
  );
  await expect.poll(holder.output).toBe('open\n');
  const database = await open(install);
  await database.db.execute(sql`insert into marks values (2)`);
  await expect.poll(holder.output).toContain('ready');

  const waiting = database.db.transaction((tx) => tx.execute(sql`insert into marks values (3)`));
  await holder.kill();
  await waiting;
  expect(await marks(database)).toEqual([1, 2, 3]);

  const guest = spawnCodde(install, `await run('insert into marks values (4)'); ${dieInTransaction}`);
  await expect.poll(guest.output).toBe('ready\n');
  await guest.kill();
  expect(await marks(database)).toEqual([1, 2, 3, 4]);
});

it('passes from a command to the bot and back without losing or repeating a write or a job', async () => {
  const install = await newInstall();
  const terminal = await open(install);
  const other = await open(install);
  await terminal.db.execute(sql`create table marks (n integer)`);

  const jobs: string[] = [];
  const errors: Error[] = [];
  const worker = other.queues.openWorker('work', async (job) => void jobs.push(job.name), {
    drainDelay: 600,
  });
  worker.on('error', (error) => errors.push(error));
  onTestFinished(() => worker.close());
  async function runJobFrom({ queues }: Database, name: string) {
    const queue = queues.openQueue('work');
    await queue.add(name, {});
    await expect.poll(() => jobs).toContain(name);
    await queue.close();
  }
  await runJobFrom(terminal, 'before');

  let written = 0;
  let isDone = false;
  const writers = [terminal, other].map(async ({ db }) => {
    while (!isDone) {
      await db.execute(sql`insert into marks values (${written++})`);
      await db.transaction((tx) => tx.execute(sql`insert into marks values (${written++})`));
    }
  });

  const starts = await Promise.allSettled([open(install, 'bot'), open(install, 'bot')]);
  const [bot, ...moreBots] = starts.flatMap((start) => (start.status === 'fulfilled' ? [start.value] : []));
  if (!bot) throw new Error('No bot started');
  expect(moreBots).toEqual([]);
  expect(starts.find((start) => start.status === 'rejected')?.reason.message).toMatch(/already running/);
  await runJobFrom(bot, 'during');

  const config = parseConfig(install.env);
  const { path } = await takeBackup(terminal, { home: install.home, now: new Date() });
  const restoring = restoreBackup({ config, log: silentLog, path, replace: true, now: new Date() });
  await expect(restoring).rejects.toThrow(/codde is running on this data/);

  await bot.close();
  await runJobFrom(terminal, 'after');
  isDone = true;
  await Promise.all(writers);
  expect(await marks(other)).toEqual(Array.from({ length: written }, (_, n) => n));
  expect(jobs).toEqual(['before', 'during', 'after']);
  expect(errors).toEqual([]);

  const bytes = Buffer.alloc(3_000_000, 'many chunks');
  for (const { db } of [terminal, other]) {
    const [row] = await selectRows<{ bytes: Buffer }>(db, sql`select ${bytes}::bytea as bytes`);
    expect(row?.bytes.equals(bytes)).toBe(true);
  }
});

it('refuses to work beside another release', async () => {
  const install = await emptyHome();
  onTestFinished(install.remove);
  const found = await lockOrConnect(install.home);
  if (!('lock' in found)) throw new Error('A new home was locked');
  onTestFinished(found.lock.release);
  found.lock.accept((socket) => {
    const send = openChannel(socket, () => send({ type: 'welcome', role: 'bot', edition: 'older', pid: 42 }));
  });
  await expect(openInstall(install)).rejects.toThrow(/Another release of codde .*process 42/);
});

it('survives a first start that is killed, and then several at once', async () => {
  const parent = await emptyHome();
  onTestFinished(parent.remove);
  const home = join(parent.home, 'not', 'yet');
  const place = { env: { CODDE_HOME: home } };
  const killed = spawnCodde(place, 'await hang();');
  await expect
    .poll(() => existsSync(join(home, 'database.new/base')), { timeout: 50_000, interval: 5 })
    .toBe(true);
  await killed.kill();

  const databases = await Promise.all([open(place), open(place), open(place)]);
  await databases[0].db.execute(sql`create table marks as select 1 as n`);
  expect(await Promise.all(databases.map(marks))).toEqual([[1], [1], [1]]);
  expect((await readdir(home)).sort()).toEqual(['database', 'lock']);
  expect((await stat(home)).mode & 0o777).toBe(0o700);
}, 120_000);

it('says what to do about a damaged folder, and leaves it as it is', async () => {
  const install = await newInstall();
  const control = join(install.home, 'database/global/pg_control');
  await writeFile(control, 'damaged');
  await expect(openInstall(install)).rejects.toThrow(/Cannot open the database in .*codde restore/);
  expect(await readFile(control, 'utf8')).toBe('damaged');

  await rm(install.home, { recursive: true });
  await writeFile(install.home, '');
  await expect(openInstall(install)).rejects.toThrow(/Set CODDE_HOME to a folder/);
});
