// Installs for tests. With CODDE_TEST_DATABASE_URL, and optionally CODDE_TEST_REDIS_URL, they are on those servers.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Config, parseConfig } from '../src/core/config.ts';
import { createLog } from '../src/core/log.ts';
import { builtFile } from '../src/core/worker-thread.ts';
import { type Database, openDatabase } from '../src/db/database.ts';
import type { Role } from '../src/db/driver.ts';
import { readMigrations } from '../src/db/migrations.ts';

export interface Install {
  /** What `parseConfig` or a spawned `codde` needs. */
  env: Record<string, string>;
  remove(): Promise<void>;
}

const root = resolve(import.meta.dirname, '..');
export const serverUrl = process.env.CODDE_TEST_DATABASE_URL;
export const redisUrl = process.env.CODDE_TEST_REDIS_URL;
export const silentLog = createLog('silent');

/** A fresh install, already migrated. */
export async function testInstall(): Promise<Install> {
  if (!serverUrl) return embeddedInstall();
  const install = await serverInstall(serverUrl);
  await (await openInstall(install)).close();
  return install;
}

/** Closing it also removes it. */
export async function openTestDatabase(): Promise<Database & { config: Config }> {
  const install = await testInstall();
  const database = await openInstall(install);
  return {
    ...database,
    config: parseConfig(install.env),
    async close() {
      await database.close();
      await install.remove();
    },
  };
}

export function openInstall({ env }: Pick<Install, 'env'>, role: Role = 'command') {
  return openDatabase({ config: parseConfig(env), log: silentLog, role });
}

export async function emptyHome(): Promise<Install & { home: string }> {
  const home = await mkdtemp(join(tmpdir(), 'codde-test-'));
  return { home, env: { CODDE_HOME: home }, remove: () => removeFolder(home) };
}

/** Embedded whatever the mode under test is. */
export async function embeddedInstall(): Promise<Install & { home: string }> {
  const install = await emptyHome();
  await cp(join(await ensureTemplate(), 'database'), join(install.home, 'database'), { recursive: true });
  return install;
}

/** An empty database on the server, which codde has not opened yet. */
export async function serverInstall(server: string): Promise<Install> {
  const { env, remove } = await emptyHome();
  const name = `codde_test_${randomBytes(8).toString('hex')}`;
  const url = Object.assign(new URL(server), { pathname: name }).href;
  await runSql(server, `create database ${name}`);
  return {
    env: { ...env, DATABASE_URL: url, ...(redisUrl && { REDIS_URL: redisUrl }) },
    async remove() {
      await runSql(server, `drop database if exists ${name} with (force)`);
      await remove();
    },
  };
}

export async function runSql(url: string, statement: string) {
  const { default: postgres } = await import('postgres');
  const client = postgres(url, { max: 1, onnotice: () => {} });
  try {
    return await client.unsafe(statement);
  } finally {
    await client.end();
  }
}

/** Runs a script in another process, where `load('db/database.js')` imports from the built program. */
export function spawnScript(script: string, env: Record<string, string> = {}) {
  const preamble = `const load = (path) => import(new URL(path, ${JSON.stringify(builtFile(''))}));`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', preamble + script], {
    cwd: root,
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const exited = once(child, 'close').then(([code]) => code);
  return {
    exited,
    stdin: child.stdin,
    output: () => output,
    kill() {
      child.kill('SIGKILL');
      return exited;
    },
  };
}

/** A first start takes seconds, so it is done once for each schema and set of dependencies, and then copied. */
export async function ensureTemplate(): Promise<string> {
  const key = createHash('sha256')
    .update(JSON.stringify(readMigrations()))
    .update(await readFile(join(root, 'src/db/migrations.ts')))
    .update(await readFile(join(root, 'node_modules/@electric-sql/pglite/package.json')))
    .update(await readFile(join(root, 'node_modules/bullmq/package.json')))
    .digest('hex');
  const cache = join(root, 'node_modules/.cache/codde');
  const template = join(cache, key.slice(0, 16));
  if (existsSync(template)) return template;

  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(join(cache, 'draft-'));
  const database = await openInstall({ env: { CODDE_HOME: draft } });
  const queue = database.queues.openQueue('template');
  await queue.waitUntilReady();
  await queue.close();
  await database.close();
  // Another test run may have been quicker.
  await rename(draft, template).catch(() => removeFolder(draft));
  return template;
}

const removeFolder = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 5 });
