import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import type { Log } from '../../core/log.ts';
import type { Driver, Role } from '../driver.ts';
import { installationId } from '../migrations.ts';
import { queuesOnPostgres } from '../queues.ts';
import { selectRows } from '../raw-sql.ts';
import { CONNECT_TIMEOUT_MS, connectionError } from './connection-error.ts';

const CLOSE_TIMEOUT_S = 10;
const DATE_TYPE_IDS = [1082, 1114, 1184];

export async function connectServer(options: {
  url: string;
  redisUrl: string | undefined;
  log: Log;
  role: Role;
}): Promise<Driver> {
  const { url, redisUrl, log, role } = options;
  const client = postgres(url, {
    connect_timeout: CONNECT_TIMEOUT_MS / 1000,
    connection: { application_name: `codde ${role}`, TimeZone: 'UTC' },
    onnotice: (notice) => log.debug({ notice: notice.message }, 'PostgreSQL notice'),
  });
  const db = drizzle({ client, casing: 'snake_case' });
  // Drizzle switches these off, after which a Date in an `sql` template would work on PGlite alone.
  for (const type of DATE_TYPE_IDS) {
    client.options.serializers[type] = (value) => (value instanceof Date ? value.toISOString() : value);
  }
  try {
    await client`select 1`;
  } catch (error) {
    await client.end({ timeout: 0 });
    throw connectionError('PostgreSQL', url, error);
  }

  return {
    db,
    async connectQueues() {
      if (!redisUrl) return queuesOnPostgres({ connectionString: withLibpqSsl(url), max: 4, migrate: true });
      const { queuesOnRedis } = await import('./redis.ts');
      return queuesOnRedis(redisUrl, `codde:${await installationId(db)}`);
    },
    async isInUse() {
      const users = sql`
        select 1 from pg_stat_activity
        where datname = current_database() and application_name in ('codde bot', 'codde resident')`;
      return (await selectRows(db, users)).length > 0;
    },
    close: () => client.end({ timeout: CLOSE_TIMEOUT_S }),
  };
}

/** BullMQ connects with `pg`, which otherwise reads `sslmode=require` more strictly than `postgres` does. */
function withLibpqSsl(url: string): string {
  return `${url}${url.includes('?') ? '&' : '?'}uselibpqcompat=true`;
}
