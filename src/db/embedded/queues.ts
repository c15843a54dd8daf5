import { EventEmitter } from 'node:events';
import type { PgPool, PgQueryable } from 'bullmq';
import { loadBullMq, type QueueBackend, queuesOnPostgres } from '../queues.ts';
import type { Folder } from './folder.ts';
import type { Link, Notification } from './link.ts';

const JOBS_CHANNEL = 'bullmq_jobs';

export function queuesOnFolder(folder: Folder): QueueBackend {
  const queues = queuesOnPostgres(imitatePool(folder));
  const workedQueues = new Set<string>();
  // A job may have been announced while the folder changed hands, so every worker looks again.
  folder.events.on('moved', () => {
    for (const payload of workedQueues)
      folder.events.emit('notification', { channel: JOBS_CHANNEL, payload });
  });
  return {
    openQueue: queues.openQueue,
    openWorker(name, processor, options) {
      workedQueues.add(name);
      return queues.openWorker(name, processor, options);
    },
  };
}

/** As much of `pg.Pool` as BullMQ uses. Outside its migrations it sends single statements, so clients can share. */
function imitatePool(folder: Folder): PgPool {
  const { query } = queriesOn(folder);
  let migrated: Promise<void> | undefined;

  async function connect() {
    migrated ??= migrateQueues(folder).catch((error) => {
      migrated = undefined;
      throw error;
    });
    await migrated;
    const client = new EventEmitter();
    const forward = (notification: Notification) => client.emit('notification', notification);
    folder.events.on('notification', forward);
    return Object.assign(client, { query, release: () => void folder.events.off('notification', forward) });
  }

  const pool = { query, connect, end: async () => {}, options: { keepAlive: true } };
  return Object.assign(new EventEmitter().setMaxListeners(0), pool);
}

async function migrateQueues(link: Link): Promise<void> {
  const session = await link.reserve();
  try {
    await loadBullMq().runMigrations(queriesOn(session));
  } finally {
    session.release();
  }
}

function queriesOn(runner: Pick<Link, 'run'>): PgQueryable {
  return {
    async query<Row>(text: string, params: readonly unknown[] = []) {
      const { rows, rowCount } = await runner.run({ text, params: [...params], client: 'bullmq' });
      return { rows: rows as Row[], rowCount };
    },
  };
}
