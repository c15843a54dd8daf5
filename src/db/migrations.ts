import { readFileSync } from 'node:fs';
import { sql } from 'drizzle-orm';
import type { Db } from '../core/db.ts';
import { one, UserError } from '../core/errors.ts';
import { reasonOf, selectRows } from './raw-sql.ts';

export interface Migration {
  name: string;
  statements: string[];
}

const folder = new URL('../../drizzle/', import.meta.url);

export function readMigrations(): Migration[] {
  const read = (path: string) => readFileSync(new URL(path, folder), 'utf8');
  const journal: { entries: { tag: string }[] } = JSON.parse(read('meta/_journal.json'));
  return journal.entries.map(({ tag }) => ({
    name: tag,
    statements: read(`${tag}.sql`).split('--> statement-breakpoint'),
  }));
}

/** The names of the migrations that have run, oldest first. */
export async function appliedMigrations(db: Db): Promise<string[]> {
  if (!(await hasLedger(db))) return [];
  const rows = await selectRows<{ name: string }>(
    db,
    sql`select name from codde_meta.migrations order by id`,
  );
  return rows.map((row) => row.name);
}

export async function pendingMigrations(db: Db, migrations: readonly Migration[]): Promise<Migration[]> {
  const applied = await appliedMigrations(db);
  const unknown = applied.findLast((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new UserError(
      `The database is from a newer codde (migration ${unknown}). Update codde to open it.`,
    );
  }
  return migrations.filter((migration) => !applied.includes(migration.name));
}

/** Keeps other migrations, restores and backups out until the transaction ends. */
export async function lockSchema(tx: Db): Promise<void> {
  // A new database has no table to lock yet.
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('codde'), hashtext('schema'))`);
  if (!(await hasLedger(tx))) await createLedger(tx);
  await tx.execute(sql`lock table codde_meta.migrations`);
}

/** Waits for a migration or restore under way, and keeps the next out until the transaction ends. */
export async function holdSchema(tx: Db): Promise<void> {
  await tx.execute(sql`lock table codde_meta.migrations in access share mode`);
}

export async function applyMigrations(tx: Db, migrations: readonly Migration[]): Promise<void> {
  for (const { name, statements } of migrations) {
    try {
      for (const statement of statements) await tx.execute(sql.raw(statement));
    } catch (error) {
      throw new UserError(`Migration ${name} failed, and the database is unchanged: ${reasonOf(error)}`);
    }
    await tx.execute(sql`insert into codde_meta.migrations (name) values (${name})`);
  }
}

export async function forgetMigrations(tx: Db): Promise<void> {
  await tx.execute(sql`delete from codde_meta.migrations`);
}

/** Tells this database from every other, whatever address it is reached by. */
export async function installationId(db: Db): Promise<string> {
  return one(await selectRows<{ id: string }>(db, sql`select id from codde_meta.installation`)).id;
}

async function hasLedger(db: Db): Promise<boolean> {
  const query = sql`select 1 from pg_tables where schemaname = 'codde_meta' and tablename = 'migrations'`;
  return (await selectRows(db, query)).length > 0;
}

async function createLedger(tx: Db): Promise<void> {
  try {
    await tx.execute(sql`
      create schema codde_meta;
      create table codde_meta.installation as select gen_random_uuid() as id;
      create table codde_meta.migrations (
        id integer primary key generated always as identity,
        name text not null unique,
        applied_at timestamptz not null default now()
      )`);
  } catch (error) {
    throw new UserError(`Cannot set up the database (${reasonOf(error)}). Connect as the user who owns it.`);
  }
}
