import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { sql } from 'drizzle-orm';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  emptyHome,
  type Install,
  openInstall,
  redisUrl,
  runSql,
  serverInstall,
  serverUrl,
  silentLog,
} from '../../../test/database.ts';
import { parseConfig } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { restoreBackup, takeBackup } from '../backup/index.ts';
import { appliedMigrations, readMigrations } from '../migrations.ts';
import { queuesOnRedis } from './redis.ts';

const password = 'correct-horse-battery';

/** A loopback address that nothing listens on any more. */
async function deadAddress() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return `user:${password}@127.0.0.1:${port}`;
}

async function refusal(opening: Promise<unknown>) {
  const error = await opening.catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  const { message } = error as UserError;
  expect(message).not.toMatch(new RegExp(`${password}|\n`));
  return message;
}

async function openAt(url: string) {
  const { env, remove } = await emptyHome();
  onTestFinished(remove);
  return openInstall({ env: { ...env, DATABASE_URL: url } });
}

describe('a server that cannot be used is named in one line, without the password', () => {
  it('PostgreSQL is down', async () => {
    const message = await refusal(openAt(`postgres://${await deadAddress()}/codde`));
    expect(message).toMatch(/Cannot connect to PostgreSQL at 127\.0\.0\.1:\d+ .*ECONNREFUSED.*DATABASE_URL/);
  });

  it('the password has a bare percent sign', async () => {
    const address = (await deadAddress()).replace(password, `${password}%`);
    expect(await refusal(openAt(`postgres://${address}/codde`))).toMatch(/DATABASE_URL/);
  });

  it('Redis is down', async () => {
    const message = await refusal(queuesOnRedis(`redis://${await deadAddress()}`, 'codde'));
    expect(message).toMatch(/Cannot connect to Redis at .*ECONNREFUSED.*REDIS_URL/);
  });

  it.runIf(redisUrl)('the Redis password is wrong', async () => {
    const url = Object.assign(new URL(String(redisUrl)), { username: 'user', password });
    expect(await refusal(queuesOnRedis(url.href, 'codde'))).toMatch(
      /refused the user or password.*REDIS_URL/,
    );
  });

  it.runIf(serverUrl)('the PostgreSQL password or database is wrong', async () => {
    const changed = (parts: object) => Object.assign(new URL(String(serverUrl)), parts).href;
    expect(await refusal(openAt(changed({ password })))).toMatch(
      /refused the user or password.*DATABASE_URL/,
    );
    expect(await refusal(openAt(changed({ pathname: 'absent' })))).toMatch(/has no database "absent"/);
  });
});

describe.runIf(serverUrl)('on PostgreSQL', () => {
  async function newInstall(): Promise<Install & { url: string }> {
    const install = await serverInstall(String(serverUrl));
    onTestFinished(install.remove);
    return { ...install, url: String(install.env.DATABASE_URL) };
  }

  it('many first starts at once set up the database and the queues once', async () => {
    const install = await newInstall();
    const starts = Array.from({ length: 6 }, async () => {
      const database = await openInstall(install);
      const queue = database.queues.openQueue('first');
      await queue.add('greet', {});
      await queue.close();
      return appliedMigrations(database.db).finally(database.close);
    });
    expect(await Promise.all(starts)).toEqual(Array(6).fill(readMigrations().map(({ name }) => name)));
  });

  it("leaves another program's database alone", async () => {
    const install = await newInstall();
    await runSql(install.url, 'create table invoices (id integer)');
    expect(await refusal(openInstall(install))).toMatch(/not codde's, such as "invoices"/);
    expect(await runSql(install.url, `select from pg_namespace where nspname = 'codde_meta'`)).toHaveLength(
      0,
    );
  });

  it('goes on after the server drops its connections, and refuses a restore under a bot', async () => {
    const install = await newInstall();
    const config = parseConfig(install.env);
    const bot = await openInstall(install, 'bot');
    onTestFinished(bot.close);
    const dropped = bot.db.transaction((tx) =>
      tx.execute(sql`select pg_terminate_backend(pg_backend_pid())`),
    );
    await expect(dropped).rejects.toThrow();

    const { path } = await takeBackup(bot, { home: config.CODDE_HOME, now: new Date() });
    const restoring = restoreBackup({ config, log: silentLog, path, replace: true, now: new Date() });
    expect(await refusal(restoring)).toMatch(/codde is running on this data/);
  });
});
