import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '../../core/db.ts';
import { UserError } from '../../core/errors.ts';
import { selectRows } from '../raw-sql.ts';

export interface Table {
  name: string;
  /** Without the generated ones. */
  columns: { name: string; type: string }[];
}

export const inPublic = (name: string): SQL => sql`public.${sql.identifier(name)}`;

/** What an extension brought is not ours to copy or drop. */
export const isOurs = (oid: SQL): SQL =>
  sql`not exists (select 1 from pg_depend where objid = ${oid} and deptype = 'e')`;

/** codde's tables as the database has them now, which may be older than the schema in the source. */
export function listTables(db: Db): Promise<Table[]> {
  return selectRows<Table>(
    db,
    sql`
      select c.relname as name,
        json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum) as columns
      from pg_class c join pg_attribute on attrelid = c.oid
      where c.relnamespace = 'public'::regnamespace and c.relkind = 'r' and ${isOurs(sql`c.oid`)}
        and attnum > 0 and not attisdropped and attgenerated = ''
      group by c.relname order by c.relname`,
  );
}

/** Makes other writers wait until the transaction ends, so that a backup taken in it misses nothing. */
export async function lockTables(tx: Db): Promise<void> {
  const names = (await listTables(tx)).map((table) => inPublic(table.name));
  if (names.length > 0) await tx.execute(sql`lock table ${sql.join(names, sql`, `)}`);
}

/** For a database that codde has never used. Backups copy every table in it, and restoring drops them. */
export async function refuseForeignTables(db: Db): Promise<void> {
  const [table] = await listTables(db);
  if (!table) return;
  throw new UserError(
    `The database has tables that are not codde's, such as "${table.name}". Set DATABASE_URL to an empty database.`,
  );
}

/** Pins the text form of values for this transaction, whatever the server's own settings are. */
export async function useStandardText(tx: Db): Promise<void> {
  await tx.execute(sql`
    set local time zone 'UTC'; set local datestyle = 'ISO, MDY'; set local intervalstyle = 'postgres';
    set local bytea_output = 'hex'; set local extra_float_digits = 1`);
}
