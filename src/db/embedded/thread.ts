// The entry of the worker thread that runs PGlite. A query blocks its thread throughout, so it gets its own.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { PGlite, types } from '@electric-sql/pglite';
import { failedReply, type Reply } from './calls.ts';
import type { Notification, Result, Statement } from './link.ts';

export type ThreadRequest =
  | { type: 'open'; dataDir: string }
  | { type: 'run'; statement: Statement }
  | { type: 'reset' }
  | { type: 'close' };

export type ThreadMessage = Reply | { type: 'notification'; notification: Notification };

const asText = (value: string) => value;
const NUMERIC_AND_TIME_ARRAYS = [1231, 1115, 1182, 1185, 1187];

/** Each client gets values in the form that its driver for PostgreSQL gives them. */
const clients = {
  bullmq: { searchPath: 'bullmq', parsers: {} },
  drizzle: {
    searchPath: 'public',
    parsers: Object.fromEntries(
      [types.DATE, types.TIMESTAMP, types.TIMESTAMPTZ, types.INTERVAL, ...NUMERIC_AND_TIME_ARRAYS].map(
        (type) => [type, asText],
      ),
    ),
  },
};

let pglite: PGlite;
let searchPath: string | undefined;

const post = (message: ThreadMessage) => parentPort?.postMessage(message);

function start(dataDir: string): Promise<PGlite> {
  return PGlite.create({
    dataDir,
    // A short log keeps the folder small and recovery after a crash quick.
    startParams: [...PGlite.defaultStartParams, '-c', 'max_wal_size=64MB', '-c', 'min_wal_size=32MB'],
    parsers: { [types.INT8]: asText, [types.BYTEA]: (hex) => Buffer.from(hex.slice(2), 'hex') },
    // Bytes are sent as they are. PGlite would spell them out one by one, which takes gigabytes for a large file.
    serializers: { [types.BYTEA]: (bytes) => bytes },
  });
}

/** The folder gets its name only when it is whole, so that a first start can be killed at any point. */
async function create(dataDir: string): Promise<void> {
  const draft = `${dataDir}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await start(draft)).close();
  renameSync(draft, dataDir);
}

async function open(dataDir: string): Promise<void> {
  if (!existsSync(join(dataDir, 'PG_VERSION'))) await create(dataDir);
  pglite = await start(dataDir);
  pglite.onNotification((channel, payload) =>
    post({ type: 'notification', notification: { channel, payload } }),
  );
  // Workers in other processes listened on the last holder's connection, and do not know that it is gone.
  await pglite.exec(`set time zone 'UTC'; listen bullmq_jobs; listen bullmq_events`);
}

async function run({ text, params, client, rowMode = 'object' }: Statement): Promise<Result> {
  const { searchPath: wanted, parsers } = clients[client];
  if (searchPath !== wanted) await pglite.exec(`set search_path to ${wanted}`);
  searchPath = wanted;
  const result =
    params.length > 0
      ? await pglite.query(text, params, { parsers, rowMode })
      : (await pglite.exec(text, { parsers, rowMode })).at(-1);
  const rows = result?.rows ?? [];
  return { rows, rowCount: result?.rowCount ?? 0, command: result?.command };
}

async function handle(request: ThreadRequest): Promise<unknown> {
  switch (request.type) {
    case 'open':
      return open(request.dataDir);
    case 'run':
      return run(request.statement);
    case 'reset':
      return pglite.isInTransaction() ? void (await pglite.exec('rollback')) : undefined;
    case 'close':
      return pglite.close();
  }
}

let previous = Promise.resolve();
parentPort?.on('message', (request: ThreadRequest & { id: number }) => {
  previous = previous
    .then(() => handle(request))
    .then((value) => post({ type: 'reply', id: request.id, value }))
    .catch((error) => post(failedReply(request.id, error)));
});
