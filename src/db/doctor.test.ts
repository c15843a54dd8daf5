import { once } from 'node:events';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findings } from '../../test/checks.ts';
import {
  embeddedInstall,
  emptyHome,
  openInstall,
  redisUrl,
  runSql,
  serverInstall,
  serverUrl,
} from '../../test/database.ts';
import { examine } from './doctor.ts';
import { type Lock, lockOrConnect } from './embedded/lock.ts';
import { openChannel } from './embedded/protocol.ts';

async function newHome() {
  const install = await emptyHome();
  onTestFinished(install.remove);
  return install;
}

async function homeHeldBy(serve: (socket: Socket) => void) {
  const { home, env } = await newHome();
  const { lock } = (await lockOrConnect(home)) as { lock: Lock };
  onTestFinished(lock.release);
  lock.accept(serve);
  return env;
}

test('a folder held by a healthy codde is fine, and the holder is named', async () => {
  const install = await embeddedInstall();
  onTestFinished(install.remove);
  const database = await openInstall(install, 'bot');
  const { all, failures } = await findings(examine, install.env).finally(database.close);
  expect(failures).toEqual({});
  expect(all['data folder']).toContain(`held by the bot (process ${process.pid})`);
});

test('a holder that does not answer is a lock', async () => {
  const deadline = new AbortController();
  const env = await homeHeldBy((socket) => void once(socket, 'data').then(() => deadline.abort()));
  const { failures } = await findings(examine, env, deadline.signal);
  expect(failures['data folder']).toMatch(/locked by a codde that does not answer.*resume or stop/);
});

test('a holder of another release is named', async () => {
  const env = await homeHeldBy((socket) => {
    const send = openChannel(socket, () => send({ type: 'welcome', role: 'bot', edition: '0/old', pid: 77 }));
  });
  expect((await findings(examine, env)).failures['data folder']).toMatch(/another release.*process 77/);
});

test('what a dead holder left is no lock, and stays as it is', async () => {
  const { home, env } = await newHome();
  await mkdir(join(home, 'lock/held'), { recursive: true });
  await writeFile(join(home, 'lock/held/dead'), '');
  expect((await findings(examine, env)).all['data folder']).toContain('no process holds it');
  expect(await readdir(home, { recursive: true })).toEqual(['lock', 'lock/held', 'lock/held/dead']);
});

test('a home that cannot be made is named', async () => {
  const { home } = await newHome();
  await writeFile(join(home, 'file'), '');
  const { failures } = await findings(examine, { CODDE_HOME: join(home, 'file/home') });
  expect(failures['data folder']).toMatch(/not a directory.*Set CODDE_HOME/);
});

describe.runIf(serverUrl)('on servers', () => {
  async function newDatabase() {
    const install = await serverInstall(serverUrl as string);
    onTestFinished(install.remove);
    return install.env;
  }

  test('an empty database passes and stays empty, and pgvector is reported as the server has it', async () => {
    const env = await newDatabase();
    const { all, failures } = await findings(examine, env);
    expect(all.database).toMatch(/PostgreSQL \d+ at .*empty/);
    expect(
      await runSql(env.DATABASE_URL, `select from pg_tables where schemaname ~ 'codde|public'`),
    ).toHaveLength(0);
    const vector = await runSql(
      env.DATABASE_URL,
      `select from pg_available_extensions where name = 'vector'`,
    );
    expect(failures).toEqual(vector.length > 0 ? {} : { pgvector: expect.stringMatching(/lacks.*Install/) });
    expect('redis' in all).toBe(Boolean(redisUrl));
  });

  test('a migrated database is up to date, and one from a newer release fails', async () => {
    const env = await newDatabase();
    await (await openInstall({ env })).close();
    expect((await findings(examine, env)).all.database).toContain('up to date');
    await runSql(env.DATABASE_URL, `insert into codde_meta.migrations (name) values ('9999_future')`);
    expect((await findings(examine, env)).failures.database).toContain('Update codde');
  });

  test('another program’s database fails', async () => {
    const env = await newDatabase();
    await runSql(env.DATABASE_URL, 'create table orders (id int)');
    expect((await findings(examine, env)).failures.database).toMatch(/"orders".*empty database/);
  });

  test('a wrong password is named, and hides nothing about Redis', async () => {
    const env = await newDatabase();
    const DATABASE_URL = Object.assign(new URL(env.DATABASE_URL), { password: 'mistyped' }).href;
    const { all, failures } = await findings(examine, { ...env, DATABASE_URL });
    expect(failures).toEqual({ database: expect.stringContaining('refused the user or password') });
    expect('redis' in all).toBe(Boolean(redisUrl));
  });
});
