import { getTableName, sql, type Table } from 'drizzle-orm';
import type { Db } from '../core/db.ts';

/** Makes every foreign key that points at one row of `table` point at another, in whatever tables exist. */
export async function repoint(db: Db, table: Table, fromId: string, toId: string): Promise<void> {
  const keys = await db
    .select({ referrer: sql<string>`conrelid::regclass::text`, column: sql<string>`attname::text` })
    .from(sql`pg_constraint join pg_attribute on attrelid = conrelid and attnum = conkey[1]`)
    .where(sql`contype = 'f' and confrelid = to_regclass(${getTableName(table)})`);
  for (const { referrer, column } of keys) {
    const key = sql.identifier(column);
    await db.execute(sql`update ${sql.raw(referrer)} set ${key} = ${toId} where ${key} = ${fromId}`);
  }
}
