import { sql } from 'drizzle-orm';
import { attempt, type Check, failed, passed, type Verdict } from '../../core/check.ts';
import type { Db } from '../../core/db.ts';
import { one } from '../../core/errors.ts';
import { createLog } from '../../core/log.ts';
import { refuseForeignTables } from '../backup/catalogue.ts';
import { pendingMigrations, readMigrations } from '../migrations.ts';
import { reasonOf, selectRows } from '../raw-sql.ts';
import { connectionError } from './connection-error.ts';
import { connectServer } from './driver.ts';

const OLDEST_VERSION = 15;

async function judgeDatabase(db: Db, host: string): Promise<Verdict> {
  const { version, mayCreate } = one(
    await selectRows<{ version: number; mayCreate: boolean }>(
      db,
      sql`
        select current_setting('server_version_num')::int / 10000 as version,
          has_database_privilege(current_database(), 'create')
            and has_schema_privilege('public', 'create') as "mayCreate"`,
    ),
  );
  const server = `PostgreSQL ${version} at ${host}`;
  if (version < OLDEST_VERSION) return failed(`${server} is too old. Use ${OLDEST_VERSION} or newer.`);
  if (!mayCreate)
    return failed(
      `${server} does not let this user create tables. Put the database’s owner in DATABASE_URL.`,
    );
  const migrations = readMigrations();
  const pending = await pendingMigrations(db, migrations);
  if (pending.length === 0) return passed(`${server}, up to date.`);
  if (pending.length < migrations.length) return passed(`${server}. The next start updates its tables.`);
  await refuseForeignTables(db);
  return passed(`${server}, empty. The first start makes its tables.`);
}

async function judgeVector(db: Db): Promise<Verdict> {
  const [vector] = await selectRows<{ version: string }>(
    db,
    sql`
      select coalesce(installed_version, default_version) as version
      from pg_available_extensions where name = 'vector'`,
  );
  return vector
    ? passed(`The server has version ${vector.version}.`)
    : failed(
        'The server lacks the pgvector extension. Install it there (on Debian, postgresql-<version>-pgvector), ' +
          'or use the pgvector/pgvector image.',
      );
}

/** Only reads: it neither migrates nor creates the extension. */
export function examineServer(url: string, signal: AbortSignal): Promise<Check[]> {
  const { host } = new URL(url);
  const refused = (error: unknown) =>
    `PostgreSQL at ${host} failed a query (${reasonOf(error)}). Check the server, and the user in DATABASE_URL.`;

  async function look(): Promise<Check[]> {
    const log = createLog('silent');
    const { db, close } = await connectServer({ url, redisUrl: undefined, log, role: 'command' });
    const found = await Promise.all([
      attempt('database', signal, () => judgeDatabase(db, host), refused),
      attempt('pgvector', signal, () => judgeVector(db), refused),
    ]);
    await close();
    return found.flat();
  }
  return attempt('database', signal, look, (error) => connectionError('PostgreSQL', url, error).message);
}
